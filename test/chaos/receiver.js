import { setTimeout as sleep } from 'node:timers/promises';
import { startReceiver } from '../stack/index.js';

/**
 * Fails a job's first calls if its event asks for that, refuses the first of a step `refused`, and is slow enough that faults
 * find calls under way. `pausedUrl` is a second endpoint, which can be paused by itself.
 */
export async function startChaosReceiver() {
  const [hits, firstHitAt, failed, tokens] = [[], new Map(), new Map(), []];
  async function answer(hit) {
    const { job, data, members = [job] } = hit.body;
    hits.push(hit);
    hit.token = hit.headers.authorization?.replace('Bearer ', '');
    // A long run keeps every hit, and reads neither of these.
    hit.headers = hit.text = undefined;
    for (const id of members) if (!firstHitAt.has(id)) firstHitAt.set(id, hit.at);
    const failures = failed.get(job) ?? 0;
    hit.status = failures < (data.failures ?? 0) ? data.status : hit.path === '/refused' && failures === 0 ? 400 : 200;
    if (hit.status !== 200) failed.set(job, failures + 1);
    if (data.answerMs) await sleep(data.answerMs);
    return hit.status;
  }
  function grantToken() {
    tokens.push(`token-number-${tokens.length}`);
    const body = JSON.stringify({ access_token: tokens.at(-1), token_type: 'Bearer', expires_in: 60 });
    return { headers: { 'content-type': 'application/json' }, body };
  }
  const servers = await Promise.all([answer, answer, grantToken, () => 200].map((own) => startReceiver(own)));
  const [url, pausedUrl, tokenUrl, tickUrl] = servers.map((server) => server.url);
  const close = () => Promise.all(servers.map((server) => server.close()));
  return { url, pausedUrl, tokenUrl, tickUrl, hits, firstHitAt, tokens, ticks: servers[3].hits, close };
}
