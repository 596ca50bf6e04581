import { describe, expect, it } from '@jest/globals';
import { parseJson } from '@morrow/client';
import fc from 'fast-check';
import { asYaml, readYaml, rewrite, writeYaml } from './source.js';
import { withValue } from './value.js';

function read(source) {
  const reading = readYaml(source);
  if (!reading.ok) throw new Error(`${reading.message}\n${source}`);
  return reading.value;
}
const set = (source, path, value) => rewrite(source, read(source), withValue(read(source), path, value));

describe('an edit', () => {
  const source = `# The shop's.
name: shop
$schema: workflow.schema.json

steps:
  # Tell the CRM.
  - id: crm
    http:
      url: https://a.example # staging
      body: { id: 9007199254740993, zip: 00123, phone: +4930123, price: 1.10, big: 1e3, mask: 0x1F }
  - { id: note, log: "Done" }
cancelOn: [{ event: a, match: subject }]
`;

  it('changes nothing but its value', () => {
    expect(set(source, ['steps', 0, 'http', 'url'], 'https://b.example')).toBe(source.replace('//a.', '//b.'));
  });

  it('reads numbers as the server does', () => {
    expect(read(source).steps[0].http.body).toEqual({
      ...{ id: 9007199254740993n, price: 1.1, big: 1000 },
      ...{ zip: '00123', phone: '+4930123', mask: '0x1F' },
    });
  });

  it('moves a comment with its step', () => {
    const moved = set(source, ['steps'], read(source).steps.toReversed());
    expect(moved).toContain('- { id: note, log: "Done" }\n  # Tell the CRM.\n  - id: crm');
  });

  it('puts a condition ahead of the action, and a setting ahead of the steps', () => {
    expect(set(source, ['steps', 1, 'if'], '!has(x)')).toContain(`{ id: note, if: '!has(x)', log: "Done" }`);
    expect(Object.keys(read(set(source, ['timezone'], 'UTC')))).toEqual([
      'name',
      '$schema',
      'timezone',
      'steps',
      'cancelOn',
    ]);
  });

  it('keeps text that looks like something else as text', () => {
    for (const text of ['12', 'true', 'null', '~', '{{ a }}', ' a ', 'a: b', '# a', '*a', 'a\n', '<<', '1e3']) {
      expect(read(set(source, ['steps', 1, 'log'], text)).steps[1].log).toBe(text);
    }
  });

  it('reads back as what was written, whatever that is', () => {
    const text = fc.string({ unit: fc.constantFrom(...' \n\t#:-,{}[]\'"|>&*!a1é') });
    const value = fc.oneof(
      text,
      fc.jsonValue({ maxDepth: 2 }).map((json) => parseJson(JSON.stringify(json))),
    );
    const path = fc.constantFrom(
      ['description'],
      ['steps', 0, 'http', 'url'],
      ['steps', 0, 'http', 'body', 'zip'],
      ['steps', 1, 'log'],
    );
    const property = fc.property(path, value, value, (at, first, second) => {
      const once = set(source, at, first);
      expect(read(once)).toEqual(withValue(read(source), at, first));
      expect(read(set(once, at, second))).toEqual(withValue(read(source), at, second));
    });
    fc.assert(property, { seed: 9, numRuns: 150 });
  });
});

describe('comments', () => {
  const source = `# 1
steps:
  - id: a # 2
    delay:
      # 3
      for: 3 days # 4
      window: { from: '09:00' } # 5
    # 6
    if: a # 7
    log: Hi # 8
`;
  const commentsOf = (text) => text.match(/# \d/g).sort();

  it('stay above the key that takes the place of theirs', () => {
    expect(set('delay:\n  for: 3 days # legal\n', ['delay'], { until: 'Friday' })).toBe(
      'delay:\n  # legal\n  until: Friday\n',
    );
    expect(set('delay:\n  for: 3 days # legal\n', ['delay'], '4 days')).toBe('delay: 4 days # legal\n');
  });

  it('outlast any edits of a step', () => {
    const path = fc.constantFrom(
      ['delay'],
      ['delay', 'for'],
      ['delay', 'window'],
      ['delay', 'window', 'from'],
      ['if'],
      ['log'],
    );
    const value = fc.constantFrom(undefined, 'x', 'x\ny\n', 1, {}, { until: 'x' }, ['x', 'y']);
    const property = fc.property(fc.array(fc.tuple(path, value), { maxLength: 4 }), (edits) => {
      let text = source;
      for (const [at, next] of edits) {
        const wanted = withValue(read(text), ['steps', 0, ...at], next);
        text = rewrite(text, read(text), wanted);
        expect([read(text), commentsOf(text)]).toEqual([wanted, commentsOf(source)]);
      }
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });
});

describe('anchors', () => {
  const source = `steps:
  - { id: a, retry: &retry { attempts: 3, factor: 2 } } # first
  - { id: b, retry: *retry }
  - { id: c, retry: { <<: *retry, factor: 4 } }
`;

  it('stay through an edit elsewhere', () => {
    expect(set(source, ['steps', 1, 'id'], 'd')).toBe(source.replace('id: b', 'id: d'));
    expect(set(source, ['steps', 2, 'retry', 'factor'], 5)).toBe(source.replace('factor: 4', 'factor: 5'));
  });

  it.each([
    ['the anchored value', ['steps', 0, 'retry', 'attempts'], 9],
    ['an alias', ['steps', 1, 'retry', 'attempts'], 9],
    ['a merged key', ['steps', 2, 'retry', 'attempts'], undefined],
    ['the step with the anchor', ['steps', 0], undefined],
  ])('never carry an edit of %s to another step', (_what, path, value) => {
    expect(read(set(source, path, value))).toEqual(withValue(read(source), path, value));
  });
});

it.each(['if: !has(x)', 'log: {{ event.id }}', 'a: 1\na: 2', 'a: *b', 'a: [', 'a: &a [*a]'])(
  'refuses to read %j, which it could not write back',
  (source) => expect(readYaml(source).ok).toBe(false),
);

it('shows JSON as YAML, with every digit', () => {
  expect(asYaml('{"name":"a","steps":[{"id":"b","set":{"n":12345678901234567890}}]}')).toBe(
    'name: a\nsteps:\n  - id: b\n    set:\n      n: 12345678901234567890\n',
  );
});

it('writes the first step of an empty list as a block', () => {
  expect(set(writeYaml({ steps: [] }), ['steps', 0], { id: 'a', stop: true })).toBe(
    'steps:\n  - id: a\n    stop: true\n',
  );
});
