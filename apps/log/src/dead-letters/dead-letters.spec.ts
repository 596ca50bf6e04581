import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { NOW, startLog, type TestLog } from '../log.fixture.js';
import { deadLetterDetailSchema } from './dead-letter.schema.js';

let log: TestLog;
beforeAll(async () => void (log = await startLog()));
afterAll(() => log.close());

const letter = (id, payload, fields = {}) => ({
  workspace: 'default',
  id,
  topic: 'commands',
  reason: 'It broke\0.',
  at: NOW,
  payload: Buffer.from(payload).toString('base64'),
  ...fields,
});
const setAside = async (...letters) => {
  await log.bus.publish('dead-letters', letters);
  await log.bus.drained('dead-letters');
};
const listed = async () => (await log.readAll('/v1/dead-letters?limit=1')).map(({ id }) => id);

it('keeps each letter once with its exact bytes, in its own workspace, until it is deleted', async () => {
  const bytes = letter('a', [0, 255, 65], { at: NOW + 1, key: 'k\0' });
  await setAside(bytes, bytes, letter('b', 'not json'), letter('c', '', { workspace: 'other' }));
  expect(await listed()).toEqual(['a', 'b']);
  expect(deadLetterDetailSchema.parse(await log.read('/v1/dead-letters/a'))).toMatchObject({
    payload: bytes.payload,
    bytes: 3,
    key: 'k\0',
    reason: 'It broke\0.',
  });
  expect((await log.call('POST', '/v1/dead-letters/b/replay')).body.code).toBe('not_replayable');
  expect((await log.read('/v1/dead-letters/b')).preview).toBe('not json');
  const deleted = await Promise.all(['a', 'b', 'c'].map((id) => log.call('DELETE', `/v1/dead-letters/${id}`)));
  expect(deleted.map(({ status }) => status)).toEqual([204, 204, 404]);
  await setAside(bytes);
  expect(await listed()).toEqual([]);
});

it('replays a letter to its topic, and lists it again only if it fails again', async () => {
  const command = { kind: 'sync-schedule', workspace: 'default', at: NOW, workflow: 'w' };
  const first = letter('d', JSON.stringify(command));
  await setAside(first);
  expect((await log.call('POST', '/v1/dead-letters/d/replay')).status).toBe(204);
  expect(await log.takeCommands()).toEqual([command]);
  await setAside(first);
  expect(await listed()).toEqual([]);
  await setAside({ ...first, at: NOW + 5 });
  expect(await listed()).toEqual(['d']);
});
