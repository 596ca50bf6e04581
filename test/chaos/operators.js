// Those who keep pausing one workflow and resuming another, whatever the faults.
import { setTimeout as sleep } from 'node:timers/promises';

const [PAUSED_MS, UNPAUSED_MS, RESUME_EVERY_MS] = [4000, 2000, 2000];
/** A request that went unanswered may yet make a pause that nobody ends. */
const LONGEST_PAUSE_MS = 30_000;

/** Until `isOver`, with each scope in turn. Notes each pause as `{ from, to }`: the span in which it was surely in force. */
export async function keepPausing(client, endpoint, pauses, isOver) {
  const scopes = [{ workflow: 'paused' }, { workflow: 'paused', step: 'call' }, { endpoint }];
  for (let round = 0; !isOver(); round++) {
    const endsAt = Date.now() + LONGEST_PAUSE_MS;
    const pause = { ...scopes[round % scopes.length], until: new Date(endsAt).toISOString(), reason: `round ${round}` };
    const id = (await client.call('POST', '/v1/pauses', pause)).body?.id;
    if (id) {
      const from = Date.now();
      await sleep(PAUSED_MS);
      pauses.push({ from, to: Math.min(Date.now(), endsAt) });
      await client.call('DELETE', `/v1/pauses/${id}${round % 2 ? '?perSecond=200' : ''}`);
    }
    await sleep(UNPAUSED_MS);
  }
}

/** Two at once, of whom each run may heed only one. */
export async function keepResuming(client, isOver) {
  while (!isOver()) {
    await Promise.all([1, 2].map(() => client.call('POST', '/v1/runs/resume', { workflow: 'resumed' })));
    await sleep(RESUME_EVERY_MS);
  }
}
