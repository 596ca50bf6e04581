import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { formatInstant, parseInstant, readSchedule, resolveTiming } from '../index.js';
import { contextAt, outcome } from './timing.fixture.js';

const runs = (numRuns: number) => ({ seed: 20270314, numRuns });
const zones = fc.constantFrom(
  'UTC',
  'America/New_York',
  'Europe/Berlin',
  'Australia/Lord_Howe',
  'America/Santiago',
  'Asia/Kathmandu',
);
const instants = fc.integer({ min: 1_804_000_000, max: 2_100_000_000 }).map((seconds) => seconds * 1000);

const WORDS =
  `next last this first fifth of the end start day week month year business Friday March 29 Feb 31st 0 7 12 2027 9999 0001 at in ago
  before tomorrow tonight midnight evening now pm 9:30 24:00 + - -1 1.5 999 h d mo y P1D T Z UTC CST ET Asia/Tokyo [ ] ( ) / . , : ' half a
  2027-03-14 03/04 1805999400 9999-12-31 +01:00 İ \u0000 \ud800 __proto__`.split(/\s+/);
const texts = fc.oneof(
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  {
    weight: 9,
    arbitrary: fc
      .array(fc.tuple(fc.constantFrom(...WORDS), fc.constantFrom(' ', ' ', ' ', '')), { minLength: 1, maxLength: 5 })
      .map((all) => all.flat().join('')),
  },
);

it('gives any text an answer or a refusal, and never throws', () => {
  let answered = 0;
  fc.assert(
    fc.property(texts, zones, (text, timezone) => {
      const others = ['offset', 'at', 'jitter', 'timezone', 'calendar'].map((key) => ({ for: '1h', [key]: text }));
      const window = { for: '1h', window: { days: text, from: text } };
      for (const timing of [
        { until: text, ifPast: 'next' },
        { for: text },
        { for: { amount: text } },
        window,
        ...others,
      ]) {
        const result = resolveTiming({ timezone, ...timing }, contextAt());
        if (result.ok) answered++;
        const sound = result.ok
          ? parseInstant(formatInstant(result.at)) === result.at
          : !/undefined|NaN|\0/.test(result.message);
        if (!sound) throw new Error(JSON.stringify({ timing, result }));
      }
      readSchedule({ cron: text }, {});
      readSchedule({ every: 'month', at: text, on: text }, {});
    }),
    runs(3000),
  );
  expect(answered).toBeGreaterThan(200);
});

it('reads back an instant printed in each form', () => {
  const withOffset = [
    "yyyy-MM-dd'T'HH:mm:ssZZ",
    'yyyy-MM-dd HH:mm:ss.SSS ZZZ',
    "yyyyMMdd'T'HHmmssZZZ",
    "yyyy-MM-dd'T'HH:mm:ssZZ'['z']'",
    'EEE, dd MMM yyyy HH:mm:ss ZZZ',
    "EEE MMM dd yyyy HH:mm:ss 'GMT'ZZZ '('ZZZZZ')'",
    'EEE MMM d HH:mm:ss yyyy ZZZ',
    'dd/MMM/yyyy:HH:mm:ss ZZZ',
    'X',
    'x',
  ];
  const local = [
    'yyyy/M/d H:mm:ss',
    "EEEE, MMMM d, yyyy 'at' h:mm:ss a",
    'd MMMM yyyy HH:mm:ss',
    'dd-MMM-yy hh.mm.ss a',
    'dd.MM.yyyy HH:mm:ss',
    'M/d/yy, h:mm:ss a',
  ];
  fc.assert(
    fc.property(instants, zones, (instant, timezone) => {
      const time = DateTime.fromMillis(instant, { zone: timezone, locale: 'en-US' });
      const read = (format: string, zone: string) => [
        format,
        outcome({ until: time.toFormat(format), timezone: zone, dateOrder: 'mdy' }),
      ];
      const first = Math.min(...time.getPossibleOffsets().map((candidate) => candidate.toMillis()));
      expect(withOffset.map((format) => read(format, 'Asia/Tokyo'))).toEqual(
        withOffset.map((format) => [format, formatInstant(instant)]),
      );
      expect(local.map((format) => read(format, timezone))).toEqual(
        local.map((format) => [format, formatInstant(first)]),
      );
    }),
    runs(300),
  );
});

it('ends inside the window, jitter included, and no later than it must', () => {
  const names = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
  // From 04:00 on, clear of the hours that clock changes skip and repeat.
  const minutes = fc.integer({ min: 4 * 60, max: 23 * 60 - 1 });
  const clock = (minute: number) => `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, '0')}`;
  const days = fc.subarray(names, { minLength: 1 });
  fc.assert(
    fc.property(instants, zones, days, minutes, minutes, fc.string(), (instant, timezone, days, from, to, seed) => {
      fc.pre(from !== to);
      const isOpen = (at: number) => {
        const { weekday, hour, minute } = DateTime.fromMillis(at, { zone: timezone });
        const [time, today, yesterday] = [
          hour * 60 + minute,
          days.includes(names[weekday - 1]),
          days.includes(names.at(weekday - 2)),
        ];
        return from < to ? today && time >= from && time < to : (today && time >= from) || (yesterday && time < to);
      };
      const end = (move: string, jitter: string) => {
        const window = { days, from: clock(from), to: clock(to), move };
        const result = resolveTiming({ until: instant, timezone, window, jitter }, { ...contextAt(), seed });
        return result.ok ? result.at : NaN;
      };
      const plain = end('later', '0s');
      expect([plain, end('later', '3 hours'), end('earlier', '3 hours')].map(isOpen)).toEqual([true, true, true]);
      if (isOpen(instant)) expect(plain).toBe(instant);
      else
        expect([plain > instant, isOpen(plain - 1), isOpen(Math.floor((instant + plain) / 2))]).toEqual([
          true,
          false,
          false,
        ]);
    }),
    runs(500),
  );
});
