// Sends the event that starts hello.yaml, and follows its run. It needs a server: `npm start`.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const url = process.env.MORROW_URL || 'http://127.0.0.1:7070';
const key =
  process.env.MORROW_API_KEY || readFileSync(`${process.env.MORROW_DATA || '.morrow'}/api-key`, 'utf8').trim();

async function call(method, path, body) {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

async function follow(path, find) {
  for (let tries = 0; tries < 300; tries++, await sleep(100)) {
    const found = find(await call('GET', path));
    if (found) return found;
  }
  throw new Error('Nothing happened in 30 seconds. Is the workflow "hello" published and on?');
}

try {
  const { ids } = await call('POST', '/v1/events', { type: 'hello', data: { name: process.argv[2] } });
  const run = await follow(`/v1/runs?workflow=hello&event=${ids[0]}`, (page) => page.items[0]);
  const pause = await follow(`/v1/runs/${run.id}`, ({ steps }) => steps.find((step) => step.dueAt));
  console.log(`${run.startedAt}  The event was accepted. Its action is due at ${pause.dueAt}.`);

  const action = await follow(`/v1/actions?workflow=hello&event=${ids[0]}&status=completed`, (page) => page.items[0]);
  const [attempt] = (await call('GET', `/v1/actions/${action.id}`)).attempts;
  const latenessMs = Date.parse(attempt.beganAt) - Date.parse(pause.dueAt);
  console.log(`${attempt.beganAt}  ${attempt.request.text}  (${latenessMs} ms after it was due)`);
} catch (error) {
  console.error(error.cause ? `${url} does not answer: ${error.cause.message}` : error.message);
  process.exitCode = 1;
}
