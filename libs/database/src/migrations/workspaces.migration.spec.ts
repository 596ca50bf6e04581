import { expect, it } from '@jest/globals';
import { Database } from '../index.js';
import { CONVERT_ENTRIES } from './workspaces.migration.js';

it('converts the entries of format 1, and leaves what users named', async () => {
  const headers = { alarms: { secret: 'TOKEN' } };
  const entries = [
    ['frames/r', 'a', { alarms: { wait: 1 }, headers }, { timers: { wait: 1 }, headers }],
    ['frames/r', 'b', { listener: { topic: 't', key: 'k' } }, { listener: { matchKeys: ['t'], key: 'k' } }],
    ['lines', 'queue/late', { depth: 1, putOffTo: 5000 }],
    ['places/queue/late', '1', { run: 'r' }, { run: 'r', putOff: { to: 5000, spacingMs: 0 } }],
    ['places/queue/prompt', '1', { run: 'r' }],
  ];
  const database = await Database.open({ memory: true });
  for (const [collection, key, value] of entries) {
    const insert = `insert into resolver.entries (workspace, collection, key, value) values ('default', $1, $2, $3)`;
    await database.query(insert, [collection, key, JSON.stringify(value)]);
  }
  await database.query(CONVERT_ENTRIES);
  const rows = await database.query('select value from resolver.entries order by collection, key');
  await database.close();
  expect(rows.map(({ value }) => JSON.parse(value))).toEqual(entries.map((entry) => entry.at(-1)));
});
