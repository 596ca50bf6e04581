import { Database } from '../database.js';
import { Maintenance } from './maintenance.js';

it('reclaims on starting the dead rows that no count remembers', async () => {
  const database = await Database.open({ memory: true });
  try {
    await database.query(`create table public.items as select repeat('x', 1000) from generate_series(1, 500)`);
    await database.query('delete from public.items');
    await new Maintenance(database).runOnce();
    expect(await database.query(`select pg_relation_size('public.items') as bytes`)).toEqual([{ bytes: 0 }]);
  } finally {
    await database.close();
  }
});
