import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Agent, request } from 'undici';

const MIB = 2 ** 20;
/** Room for garbage that is not collected yet. Each flood offers more than twice this after the first reading. */
const SLACK_MIB = 200;

/** One event of each request starts a run, so runs count the requests that were stored. */
export const publishFloodWorkflow = (api) =>
  api.publish('flood', [{ id: 'note', log: 'Stored' }], { trigger: { event: 'flood', if: 'event.data.first' } });

async function residentMib({ pid }) {
  const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(pid)]);
  return Math.round(Number(stdout) / 1024);
}

/**
 * Sends requests of 1 MiB to one process that cannot keep up. Resolves with the count of each status, once it has shown
 * that the process refuses politely and that its memory after `warmMib` does not follow the next `moreMib`.
 */
export async function flood(morrow, key, { connections, eventsInEach, warmMib, moreMib = 450 }) {
  const padding = 'x'.repeat(MIB / eventsInEach - 60);
  const events = Array.from({ length: eventsInEach }, (_, n) => ({ type: 'flood', data: { first: n === 0, padding } }));
  const dispatcher = new Agent();
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const options = { method: 'POST', headers, body: Buffer.from(JSON.stringify(events)), dispatcher };
  const statuses = { 202: 0, 429: 0, 503: 0 };
  const peakMib = { warm: 0, later: 0 };
  let offered = 0;
  let isOver = false;
  async function sendOn() {
    while (offered++ < warmMib + moreMib) {
      const answer = await request(`${morrow.url}/v1/events`, options);
      const text = await answer.body.text();
      assert(answer.statusCode in statuses, `Overload was answered with ${answer.statusCode}: ${text}`);
      assert(answer.statusCode === 202 || answer.headers['retry-after'], 'A refusal has no Retry-After.');
      statuses[answer.statusCode]++;
    }
  }
  async function watch() {
    for (; !isOver; await sleep(250)) {
      const phase = offered <= warmMib || peakMib.warm === 0 ? 'warm' : 'later';
      peakMib[phase] = Math.max(peakMib[phase], await residentMib(morrow));
    }
  }
  const sending = Promise.all(Array.from({ length: connections }, sendOn)).finally(() => (isOver = true));
  await Promise.all([sending, watch()]).finally(() => dispatcher.destroy());
  assert(statuses[429] + statuses[503] > 0, 'Nothing was refused, so there was no overload.');
  assert(peakMib.later < peakMib.warm + SLACK_MIB, `Memory grew from ${peakMib.warm} to ${peakMib.later} MiB.`);
  return { statuses, peakMib: [peakMib.warm, peakMib.later] };
}
