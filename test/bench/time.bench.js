// Resolutions a second, explanation included. Run `npm run build` first, then `node test/bench/time.bench.js`.
// It measures the process's CPU time, so other work on the machine disturbs it little.
import { readSchedule, resolveTiming } from '@morrow/time';

const START = Date.parse('2027-03-01T12:00:00Z');
const settings = { timezone: 'America/New_York' };
const SLOWEST_ALLOWED_MS = 5;

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The mean over at least `forMs` of CPU time, after as long a warm-up. */
function msEach(work, forMs, batch) {
  let [count, mean] = [0, 0];
  for (let pass = 0; pass < 2; pass++) {
    const [began, first] = [cpuMs(), count];
    do for (let n = 0; n < batch; n++) work(count++);
    while (cpuMs() - began < forMs);
    mean = (cpuMs() - began) / (count - first);
  }
  return mean;
}

/** Every call has another reference, spread over a year. */
const referenceOf = (n) => START + ((n * 7_919_993) % 31_536_000_000);

const resolving = (timings) => (n) => {
  const now = referenceOf(n);
  const result = resolveTiming(timings[n % timings.length], { reference: now, now, settings, seed: 'run.step' });
  if (!result.ok) throw new Error(result.message);
};

const dates = Array.from({ length: 10_000 }, (_, n) => new Date(START + 31_536_000_000 + n * 3_333_000));
const untilEach = (print) => resolving(dates.map((date) => ({ until: print(date) })));
const office = { days: ['mon', 'tue', 'wed', 'thu', 'fri'], from: '09:00', to: '17:00' };
const phrases = [
  'next Friday at 1pm',
  'tomorrow morning',
  'March 15th at 2:30 PM',
  'first Monday of next month',
  'in 2 days at 9am',
];
const weekdays = readSchedule({ cron: '30 9 * * 1-5' }, settings).schedule;

/** Each is a schedule of its own, as a customer's is: it starts at another second, this many years before. */
const readingEach = (schedule, years) => (n) => {
  const starts = new Date(START - years * 31_536_000_000 - n * 1000).toISOString();
  readSchedule({ ...schedule, starts }, settings).schedule.next(referenceOf(n));
};
const lastWeekday = { rrule: 'FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1' };
const payday = { every: 'month', on: 25, calendar: { country: 'DE' }, dayOff: 'earlier' };

const kinds = [
  ['RFC 3339 instants', 100_000, untilEach((date) => date.toISOString())],
  ['Unix times', 100_000, untilEach((date) => date.getTime() / 1000)],
  ['Postgres timestamps', 100_000, untilEach((date) => date.toISOString().replace('T', ' ').replace('.000Z', '+00'))],
  ['HTTP dates', 100_000, untilEach((date) => date.toUTCString())],
  [
    'Durations',
    100_000,
    resolving(['90 min', '7 days', '1h30m', 'P1M', '2 business days'].map((text) => ({ for: text }))),
  ],
  ['Phrases', 10_000, resolving(phrases.map((until) => ({ until })))],
  [
    'Duration, at, window and jitter',
    10_000,
    resolving([{ for: '2 days', at: '8am', window: office, jitter: '10 min' }]),
  ],
  ['Next occurrence of a schedule', 10_000, (n) => weekdays.next(referenceOf(n))],
  ['Read and next: interval', 10_000, readingEach({ every: '90 minutes' }, 1)],
  ['Read and next: rule', 10_000, readingEach(lastWeekday, 1)],
  ['Read and next: rule, 100 years on', 10_000, readingEach(lastWeekday, 100)],
  ['Read and next: rule with COUNT=24', 1000, readingEach({ rrule: 'FREQ=MONTHLY;COUNT=24' }, 1)],
  ['Read and next: days off', 10_000, readingEach(payday, 1)],
];

const holidays = Array.from({ length: 2000 }, (_, n) => new Date(START + n * 86_400_000).toISOString().slice(0, 10));
const heavy = [
  ['2,400 business days with holidays', () => ({ for: '2400 business days', calendar: { country: 'DE' } })],
  ['A window shut by 2,000 holidays', () => ({ for: '1 day', window: office, calendar: { holidays } })],
  ['200 characters of modifiers', () => ({ until: `tomorrow${' +1d'.repeat(48)}` })],
  ['200 characters of filler', () => ({ until: `${'at '.repeat(64)}tomorrow` })],
  [
    'The next occurrence, 900 years on',
    () => ({ until: 'first business day of the month', offset: '-900 years', ifPast: 'next' }),
  ],
];

function report(name, figure, met) {
  console.log(`${name.padEnd(36)}${figure.padStart(18)}${met ? '' : '  misses its target'}`);
  if (!met) process.exitCode = 1;
}

for (const [name, target, work] of kinds) {
  const rate = 1000 / msEach(work, 700, 1000);
  report(name, `${Number(rate.toPrecision(2)).toLocaleString('en')} a second`, rate >= target);
}
for (const [name, timing] of heavy) {
  const ms = msEach((n) => resolving([timing()])(n), 300, 10);
  report(name, `${ms.toFixed(2)} ms`, ms <= SLOWEST_ALLOWED_MS);
}
