import pg from 'pg';
import { Pool } from 'undici';
import { serve } from '../rig/child.js';
import { customerOf, CUSTOMERS } from '../rig/job.js';

/** As many as Morrow opens to one endpoint, with the same version of the same client. */
const CONNECTIONS = 64;
const headers = { 'content-type': 'application/json' };
const { work } = await import(`./${process.argv[2]}.peer.js`);
let worker;

/** What a team would write beside its queue: a table of customers, which each job reads as it runs. */
async function withCustomers(databaseUrl, post) {
  const database = new pg.Pool({ connectionString: databaseUrl, max: 8 });
  await database.query(`
    create table customers (id text primary key, email text, unsubscribed boolean);
    insert into customers select 'customer-' || n, 'customer-' || n || '@example.com', false from generate_series(0, ${CUSTOMERS}) n;
    analyze customers`);
  const text = 'select email, unsubscribed from customers where id = $1';
  return async (job) => {
    const [{ email, unsubscribed }] = (await database.query({ name: 'customer', text, values: [customerOf(job)] }))
      .rows;
    if (!unsubscribed) await post({ ...job, email });
  };
}

serve({
  async start(config) {
    const pool = new Pool(config.receiverUrl, { connections: CONNECTIONS });
    async function post(job) {
      const { statusCode, body } = await pool.request({
        method: 'POST',
        path: '/',
        headers,
        body: JSON.stringify(job),
      });
      await body.dump();
      if (statusCode >= 300) throw new Error(`The receiver answered ${statusCode}`);
    }
    worker = await work(config, config.isJourney ? await withCustomers(config.databaseUrl, post) : post);
  },
  add: (jobs) => worker.add(jobs),
});
