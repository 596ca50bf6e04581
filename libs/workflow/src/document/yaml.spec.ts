import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { parseYaml, readWorkflow } from '../index.js';

const HEAD = 'name: w\ntrigger: { event: go }\nsteps:\n  - id: a\n';

describe('YAML', () => {
  it.each([
    ['```yaml\nname: w\n```', 'Markdown fence'],
    ['// Mine\n{\n  "name": "w"\n}', 'A comment starts with'],
    ['name:\u00a0w\nsteps: []', 'no-break space'],
  ])('names what pasting left in %j', (text, cause) => {
    expect(parseYaml(text)).toMatchObject({ errors: [{ line: 1, message: expect.stringContaining(cause) }] });
  });

  it('gives the same document however the file was saved', () => {
    const text = `${HEAD}    log: |\n      one\n      two\n`;
    const clean = readWorkflow(text);
    expect(clean.ok).toBe(true);
    expect(readWorkflow(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(clean);
    expect(readWorkflow(text.replaceAll('\n', '\r'))).toEqual(clean);
    expect(readWorkflow(JSON.stringify(clean.ok && clean.document, null, '\t'))).toEqual(clean);
  });

  it('keeps what was written', () => {
    const text =
      '%YAML 1.1\n---\n{ on: no, at: 09:00, day: 2027-03-15, long: 9007199254740993123, zip: 01234, phone: +4930123, n: 1.5, __proto__: 1 }';
    const parsed = parseYaml(text);
    expect(parsed.ok && Object.values(parsed.value!)).toEqual([
      'no',
      '09:00',
      '2027-03-15',
      9007199254740993123n,
      '01234',
      '+4930123',
      1.5,
      1,
    ]);
    expect(readWorkflow(`${HEAD}    if: false\n    log: 1.10`)).toMatchObject({
      document: { steps: [{ if: 'false', log: '1.10' }] },
    });
  });

  it('follows aliases and merges', () => {
    expect(parseYaml('a: &a { x: 1, y: 2 }\nb: { y: 3, <<: *a }\nc: *a')).toMatchObject({
      value: { b: { x: 1, y: 3 }, c: { y: 2 } },
    });
  });

  it.each([
    ['    lgo: a', 5, 5, /Did you mean "log"/],
    ['    delay:\n      until: 03/04/2027', 6, 7, /dateOrder/],
    ['    http:\n      method: GET', 5, 5, /"url" is required/],
    ['    log: {{ event.id }}', 5, 10, /in quotes/],
    ['    log: {{ event.id }} came', 5, 25, /in quotes/],
    ['    log: {% if a %}', 5, 11, /in quotes/],
    ['    if: !has(subject.a)\n    log: a', 5, expect.any(Number), /in quotes/],
    ['\tlog: a', 5, 1, /tab/],
    ['    log: a\n    log: b', 6, 5, /twice/],
    ['    log: a\n---\nname: b', 6, 1, /several/],
  ])('points to the fault in %j', (rest, line, column, message) => {
    const checked = readWorkflow(HEAD + rest);
    expect(!checked.ok && checked.errors[0]).toMatchObject({ line, column, message: expect.stringMatching(message) });
  });

  it.each([
    [
      Array.from(
        { length: 20 },
        (_, n) =>
          `a${n}: &a${n} [${Array(9)
            .fill(n ? `*a${n - 1}` : 'x')
            .join()}]`,
      ).join('\n'),
      /too_large/,
    ],
    ['a: &a [*a]', /too_deep/],
    ['['.repeat(100) + ']'.repeat(100), /too_deep/],
    ['['.repeat(20_000), /too_deep|bad_yaml/],
    [`# ${'x'.repeat(300_000)}`, /too_large/],
  ])('refuses what would not fit: %#', (text, code) => {
    expect(readWorkflow(text)).toMatchObject({ errors: [{ code: expect.stringMatching(code) }] });
  });

  it('never throws, and places every problem', () => {
    const unit = fc.constantFrom(
      ...'{}[]:,-?&*!|>%#"\'\n\t\r a1',
      ': ',
      '\n    ',
      'log',
      '<<',
      '{{',
      '!!set',
      '!!binary',
      '---',
      '.inf',
    );
    fc.assert(
      fc.property(fc.constantFrom('', HEAD), fc.string({ unit, maxLength: 20 }), (head, rest) => {
        const checked = readWorkflow(head + rest);
        return checked.ok || checked.errors.every(({ line = 0, column = 0 }) => line > 0 && column > 0);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
