import { Pool } from 'undici';
import { serve } from '../rig/child.js';

/** As many as Morrow opens to one endpoint, with the same version of the same client. */
const CONNECTIONS = 64;
const headers = { 'content-type': 'application/json' };
const { work } = await import(`./${process.argv[2]}.peer.js`);
let worker;

serve({
  async start(config) {
    const pool = new Pool(config.receiverUrl, { connections: CONNECTIONS });
    worker = await work(config, async (job) => {
      const { statusCode, body } = await pool.request({
        method: 'POST',
        path: '/',
        headers,
        body: JSON.stringify(job),
      });
      await body.dump();
      if (statusCode >= 300) throw new Error(`The receiver answered ${statusCode}`);
    });
  },
  add: (jobs) => worker.add(jobs),
});
