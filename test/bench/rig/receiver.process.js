// Shares the cores with the system under test, so it reads just enough HTTP to find each body.
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen, LOOPBACK } from '../../stack/ports.js';
import { serve } from './child.js';
import { customerOf, emailOf } from './job.js';

const ANSWER = Buffer.from('HTTP/1.1 204 No Content\r\n\r\n');
const LENGTH = /content-length: *(\d+)/i;
const ID = /"id": ?"(\d+):(\d+):(\d+)"/;

/** By number. They stay until `faults`, so that a late repeat still counts. */
const trials = new Map();
let [early, repeated, wrong] = [0, 0, 0];
const isJourney = process.argv[2] === 'journey';

function record(body, now) {
  const [, number, n, dueAt] = ID.exec(body);
  const trial = trials.get(Number(number));
  if (now < Number(dueAt)) early++;
  if (isJourney && !body.includes(emailOf(customerOf({ id: `${number}:${n}` })))) wrong++;
  if (!trial || trial.seen[n]) return void repeated++;
  trial.seen[n] = 1;
  trial.mostDisplaced = Math.max(trial.mostDisplaced, Math.abs(trial.received - n));
  trial.latenessMs[trial.received++] = now - dueAt;
  trial.firstAt ??= now;
  trial.lastAt = now;
}

const server = createServer({ noDelay: true }, (socket) => {
  let text = '';
  socket.on('error', () => socket.destroy());
  socket.on('data', (bytes) => {
    const now = Date.now();
    text += bytes.latin1Slice();
    for (let head; (head = text.indexOf('\r\n\r\n')) >= 0;) {
      const end = head + 4 + Number(LENGTH.exec(text)[1]);
      if (text.length < end) return;
      record(text.slice(head + 4, end), now);
      text = text.slice(end);
      socket.write(ANSWER);
    }
  });
});
const port = await listen(server);

serve({
  url: () => `http://${LOOPBACK}:${port}`,

  expect(number, most) {
    const arrays = { seen: new Uint8Array(most), latenessMs: new Int32Array(most) };
    trials.set(number, { ...arrays, count: 0, received: 0, mostDisplaced: 0 });
  },

  /** Answers once `count` calls are in, or when none has come for `patienceMs` after the last was due. */
  async outcome(number, count, lastDueAt, patienceMs) {
    const trial = Object.assign(trials.get(number), { count });
    while (trial.received < count && Date.now() < Math.max(lastDueAt, trial.lastAt ?? 0) + patienceMs) await sleep(50);
    const { received, firstAt, lastAt, mostDisplaced } = trial;
    const sorted = trial.latenessMs.slice(0, received).sort();
    const at = (share) => sorted[Math.ceil(received * share) - 1];
    return { received, firstAt, lastAt, mostDisplaced, p50Ms: at(0.5), p99Ms: at(0.99), maxMs: at(1) };
  },

  /** The counts since it was last asked. */
  faults() {
    const sum = (of) => [...trials.values()].reduce((total, trial) => total + of(trial), 0);
    const lost = sum(({ count, received }) => Math.max(0, count - received));
    const faults = { calls: sum(({ count }) => count), early, lost, repeated, wrong };
    trials.clear();
    early = repeated = wrong = 0;
    return faults;
  },
});
