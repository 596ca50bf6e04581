import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { freshDatabase, until } from '../../../../test/stack/index.js';
import { writeEvents } from '../../../resolver/src/deciding/history.store.js';
import { NOW, startLog, type TestLog } from '../log.fixture.js';
import { fileSegment } from './segments.store.js';

let server;
let log: TestLog;

beforeAll(async () => {
  server = await freshDatabase();
  log = await startLog({ DATABASE_URL: server.url });
});

afterAll(async () => {
  await log.close();
  await server.drop();
});

function write(id, beforeCommit = () => undefined) {
  const line = {
    event: { id, source: 's', type: 't', time: '', data: '{}' },
    acceptedAt: NOW,
    sequence: 0,
    effects: [],
  };
  return log.database.transaction(async (tx) => {
    await writeEvents(tx, new Map([['default', new Map([[id, line]])]]), NOW);
    await beforeCommit();
  });
}

it('neither follows nor files past a page whose commit comes after that of a later one', async () => {
  await write('first');
  const { cursor } = await log.read('/v1/event-log/tail');
  let commit;
  const slow = write('slow', () => new Promise((resolve) => (commit = resolve)));
  await until('it has its position', () => commit);
  await write('quick');
  const tail = `/v1/event-log/tail?cursor=${cursor}`;
  const [held, isFiled] = await Promise.all([log.call('GET', tail), fileSegment(log.database, 'default', 8)]);
  expect([held.status, isFiled]).toEqual([503, false]);
  const waiting = log.read(tail);
  commit();
  await slow;
  expect((await waiting).items.map(({ event }) => event.id)).toEqual(['slow', 'quick']);
  await Promise.all([1, 2].map(() => fileSegment(log.database, 'default', 12)));
  expect(await log.database.query('select from log.event_segments')).toHaveLength(1);
  expect((await log.read('/v1/event-log?id=slow')).items).toHaveLength(1);
});
