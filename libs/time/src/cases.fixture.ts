// Plays the case files in this process's own time zone, and prints what differs.
import { readFileSync } from 'node:fs';
import { formatInstant, previewSchedule, readSchedule, resolveTiming, scheduleSchema, timingSchema } from './index.js';

const read = (...files: string[]) =>
  files
    .flatMap((file) => readFileSync(`test/cases/${file}.jsonl`, 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line));

const wrong: unknown[] = [];
const timings = read('timing', 'reported/timing');
const schedules = read('schedules', 'reported/schedules', 'language/schedules');

for (const wanted of timings) {
  const now = Date.parse(wanted.now);
  const got = resolveTiming(timingSchema.parse(wanted.timing), {
    reference: now,
    now,
    settings: wanted.workspace ?? {},
  });
  const right = got.ok
    ? formatInstant(got.at) === wanted.at && got.explanation.length > 0 && got.notes[0]?.code === wanted.note
    : wanted.refused?.includes(got.code);
  if (!right) wrong.push({ wanted, got });
}

for (const wanted of schedules) {
  const result = readSchedule(scheduleSchema.parse(wanted.schedule), {});
  const got = result.ok
    ? previewSchedule(result.schedule, Date.parse(wanted.after), 5).occurrences.map(({ at }) => formatInstant(at))
    : [result.code];
  if (String(got) !== String(wanted.occurrences ?? wanted.refused)) wrong.push({ wanted, got });
}

/** The holiday library works with local Dates, so it is the likeliest to feel the host's zone. */
const holidays = ['US', 'DE', 'CN', 'AE', 'IL', 'NZ'].map((country) => {
  const now = Date.parse('2027-01-01T12:00:00Z');
  const days = Array.from({ length: 260 }, (_, n) =>
    resolveTiming({ for: `${n + 1} business days`, calendar: { country } }, { reference: now, now, settings: {} }),
  );
  return days.map((day) => (day.ok ? formatInstant(day.at).slice(5, 10) : day.code)).join();
});

const hostOffset = new Date('2027-01-15T12:00:00Z').getTimezoneOffset();
console.log(JSON.stringify({ hostOffset, played: timings.length + schedules.length, wrong, holidays }));
