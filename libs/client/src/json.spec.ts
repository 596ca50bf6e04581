import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { parseJson, stringifyJson } from './json.js';

it('brings back long integers, and text that looks like them, as they were', () => {
  const long = fc.bigInt({ min: 2n ** 53n, max: 10n ** 40n }).chain((n) => fc.constantFrom(n, -n));
  const text = fc.string({ unit: fc.constantFrom(...'"\\,: n', '12345678901234567890') });
  const leaf = fc.oneof(long, text, fc.maxSafeInteger(), fc.constantFrom(0.12345678901234566, 1e21, null));
  fc.assert(
    fc.property(fc.array(fc.tuple(text, leaf)), (entries) => {
      const value = [entries, Object.fromEntries(entries)];
      expect(parseJson(stringifyJson(value))).toEqual(value);
    }),
    { seed: 3, numRuns: 300 },
  );
});

it('keeps __proto__ an ordinary name', () => {
  const text = '{"__proto__":{"n":12345678901234567890}}';
  expect(stringifyJson(parseJson(text))).toBe(text);
});

it.each(['{12345678901234567890:1}', '[012345678901234567890]'])('refuses %s', (text) => {
  expect(() => parseJson(text)).toThrow(/JSON/);
});
