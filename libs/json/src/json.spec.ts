import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { depthOf, elementTexts, memberTexts, parseJson, RawJson, stringifyJson } from './index.js';

const seeded = { seed: 7, numRuns: 300 };
const awkward = fc.string({ unit: fc.constantFrom(...'"\\[]{},: \n\0é', '\ud800', '12345678901234567890') });
const long = fc.bigInt({ min: 2n ** 53n, max: 10n ** 40n }).chain((n) => fc.constantFrom(n, -n));
const plain = fc.oneof(awkward, fc.maxSafeInteger(), fc.boolean(), fc.constantFrom(null, 0.1234567890123456, 1e21));
const name = fc.oneof(awkward, fc.constantFrom('__proto__', 'toJSON', 'constructor'));
const treeOf = (leaf) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('value'), { maxLength: 4 }),
      fc.array(fc.tuple(name, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    ),
  })).value;
const indent = fc.constantFrom('', ' ', '\t\r');

/** Tags each leaf with its type, and turns objects into lists so that no name is special. */
const shapeOf = (value) =>
  typeof value === 'object' && value !== null
    ? [Array.isArray(value), Object.entries(value).map(([key, member]) => [key, shapeOf(member)])]
    : `${typeof value} ${value}`;

describe('parseJson and stringifyJson', () => {
  it('bring any value back as it was', () => {
    fc.assert(
      fc.property(treeOf(fc.oneof(plain, long)), (value) => {
        expect(shapeOf(parseJson(stringifyJson(value)))).toEqual(shapeOf(value));
      }),
      seeded,
    );
  });

  it('write ordinary data beside a long integer as the native writer does', () => {
    fc.assert(
      fc.property(treeOf(fc.oneof(plain, fc.constantFrom(undefined, NaN, new Date(0)))), (value) => {
        expect(stringifyJson([1n, value])).toBe(JSON.stringify([1, value]));
      }),
      seeded,
    );
  });

  it.each([
    ['9007199254740991', 9007199254740991],
    ['9007199254740992', 9007199254740992n],
    ['-9223372036854775807', -9223372036854775807n],
    ['0.50000000000000000000', 0.5],
    ['10000000000000000000e-19', 1],
    ['"9223372036854775807"', '9223372036854775807'],
  ])('reads %s', (text, value) => {
    expect(parseJson(text)).toBe(value);
  });

  it('keeps __proto__ an ordinary name', () => {
    const value = parseJson('{"__proto__":{"__proto__":12345678901234567890}}');
    expect(Object.keys(value)).toEqual(['__proto__']);
    expect(stringifyJson(value)).toBe('{"__proto__":{"__proto__":12345678901234567890}}');
  });

  it('reads nesting deeper than the call stack', () => {
    let value = parseJson(`${'['.repeat(50_000)}12345678901234567890${']'.repeat(50_000)}`);
    while (Array.isArray(value)) value = value[0];
    expect(value).toBe(12345678901234567890n);
  });

  it.each(['', '{12345678901234567890:1}', '[012345678901234567890]', '[1,]'])('refuses %j', (text) => {
    expect(() => parseJson(text)).toThrow(/JSON/);
  });

  it('embeds raw text as it is', () => {
    expect(stringifyJson({ data: new RawJson('{ "n": 1.50 }') })).toBe('{"data":{ "n": 1.50 }}');
  });
});

describe('slices', () => {
  it('are the elements of an array as they were written', () => {
    fc.assert(
      fc.property(fc.array(treeOf(plain)), indent, (values, space) => {
        const texts = values.map((value) => JSON.stringify(value, null, space));
        expect(elementTexts(`${space}[${space}${texts.join(`${space},${space}`)}${space}]${space}`)).toEqual(texts);
      }),
      seeded,
    );
  });

  it('are the members of an object as they were written, the last of a name winning', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(name, treeOf(plain))), indent, (entries, space) => {
        const texts = entries.map(([key, value]) => [key, JSON.stringify(value, null, space)]);
        const members = texts.map(([key, text]) => ['', JSON.stringify(key), ':', text, ''].join(space));
        expect([...memberTexts(`${space}{${members.join(',')}}`)]).toEqual([...new Map(texts)]);
      }),
      seeded,
    );
  });

  it('measure depth without counting brackets in strings', () => {
    const depth = (value) =>
      typeof value === 'object' && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depth)) : 0;
    fc.assert(
      fc.property(treeOf(plain), (value) => depthOf(JSON.stringify(value)) === depth(value)),
      seeded,
    );
  });
});
