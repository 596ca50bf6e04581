import { afterAll, expect, it } from '@jest/globals';
import { Catalog } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { IngestModule } from '@morrow/ingest';
import { startTestService } from '@morrow/service/testing';
import { until } from '../../../../test/stack/until.js';
import { UnroutedEvents } from '../../../ingest/src/events/unrouted.service.js';
import { many } from '../log.fixture.js';
import { recordedEvents, unroutedCompleteFrom } from './recorded-events.js';

const service = await startTestService([IngestModule]);
const database = service.get(Database);
afterAll(() => service.close());

async function recorded(from = 0, to = 2 ** 50) {
  const events = [];
  for await (const page of recordedEvents(database, 'default', { from, to })) events.push(...page);
  return events;
}
const untilRecorded = (id) => until(id, async () => (await recorded()).at(-1)?.event.id === id);
const counts = async () =>
  Object.fromEntries((await database.query('select * from log.unrouted_types')).map((row) => [row.type, row.count]));

it('gives what no workflow cares for once, unmasked, and counts a record that is read again once', async () => {
  const event = { id: 'a', source: 'shop', type: 'seen', time: '2027-01-01T00:00:00Z', data: '{"token":"abcdefgh"}' };
  const workspace = (await service.get(Catalog).latest()).get('default');
  const note = (...list) => service.get(UnroutedEvents).note(workspace, list);
  const first = { event, acceptedAt: 1000, sequence: 1 };
  const last = { event: { ...event, id: 'b' }, acceptedAt: 3000, sequence: 3, depth: 1 };
  note(first, { event, acceptedAt: 1500, sequence: 9, record: 't-0-9' });
  await untilRecorded('a');
  note(
    first,
    { event, acceptedAt: 2000, sequence: 2 },
    { event, acceptedAt: 1900, sequence: 9, record: 't-0-9' },
    last,
  );
  await untilRecorded('b');
  expect(await recorded()).toEqual([first, last]);
  expect([await recorded(0, 1001), await recorded(2001, 3001), await recorded(2001, 3000)]).toEqual([
    [first],
    [last],
    [],
  ]);
  expect(await counts()).toEqual({ seen: 4 });
  expect(await unroutedCompleteFrom(database, 'default')).toBeUndefined();
});

it('keeps the newest thousand, and counts all under a bounded number of types', async () => {
  for (const round of [0, 1, 2]) {
    const events = many(400, (n) => ({ id: `e${400 * round + n}`, type: `t${round}.${n}` }));
    await service.call('POST', '/v1/events', events);
    await untilRecorded(events.at(-1).id);
  }
  const kept = await recorded();
  expect(kept.map(({ event }) => event.id)).toEqual(many(1000, (n) => `e${200 + n}`));
  expect(await unroutedCompleteFrom(database, 'default')).toBe(kept[0].acceptedAt + 1);
  const all = Object.values(await counts());
  expect([all.length, all.reduce((a, b) => a + b)]).toEqual([501, 1204]);
});

it('keeps no more of large events than their allowance, and says from when all are whole', async () => {
  const data = 'x'.repeat(250_000);
  for (const round of many(5, Number))
    await service.call(
      'POST',
      '/v1/events',
      many(18, (n) => ({ id: `l${round}.${n}`, type: 'large', data: { data } })),
    );
  await service.call('POST', '/v1/events', { id: 'small', type: 'small' });
  await untilRecorded('small');
  const kept = (await recorded()).filter(({ event }) => event.type === 'large');
  expect(kept.length).toBeGreaterThan(60);
  expect(kept.length).toBeLessThan(80);
  expect(await unroutedCompleteFrom(database, 'default')).toBeGreaterThan(kept[60].acceptedAt);
});
