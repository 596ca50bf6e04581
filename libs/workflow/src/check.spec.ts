import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import {
  checkWorkflow,
  compileWorkflow,
  describeTrigger,
  documentText,
  jsonSchemaOf,
  readWorkflow,
  valueAt,
  warningsOf,
  workflowSchema,
  type WorkflowDocument,
} from './index.js';
import { compiled, documentOf, problems, scopeOf } from './workflow.fixture.js';

const log = { log: 'a' };
const inner = [{ id: 'in', ...log }];
const redirect = { redirect: 'https://a.example/' };
const days = (count: number, more: object = {}) => ({ delay: { for: `${count} days`, ...more } });
const fromRoot = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const cases = fromRoot('test/cases/scenarios.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

describe('publishing', () => {
  it.each(cases)('judges the workflows of "$name"', ({ scenario, want }) => {
    const checked = scenario.workflows.map(
      (workflow: unknown) => checkWorkflow(workflow, { settings: scenario.workspace }).ok,
    );
    expect(checked.includes(false)).toBe(want.invalid === true);
  });

  it.each<[object, string]>([
    [{ collect: { key: 'a' } }, 'collect required'],
    [{ collect: { window: { days: 'mon' }, quiet: '1 hour' } }, 'collect conflict'],
    [{ collect: { key: '{{ events }}', max: 2 } }, 'collect.key unknown_variable'],
    [{ collect: { max: 2 }, overlap: { policy: 'skip', key: 'k' } }, 'collect conflict'],
    [{ collect: { max: 2 }, forEach: 'true' }, 'collect conflict'],
    [{ collect: { max: 2 }, trigger: { schedule: { every: 'day' } } }, 'collect misplaced'],
  ])('refuses %j', (more, problem) => expect(problems([log], more)).toEqual([problem]));

  it('has a sentence for collect, cap, repeat and any', () => {
    const any = ['yes', 'no'].map((event) => ({ event, match: 'subject' }));
    const steps = [
      {
        repeat: { every: '1h30m', until: 'subject.paid', times: 3 },
        steps: inner,
        cap: { key: 'k', limit: 2, per: '7d' },
      },
      { waitFor: { any, since: 's0' } },
    ];
    const collect = { key: '{{ subject.id }}', for: '1h', quiet: '5m' };
    expect(compiled(steps, { collect }).steps.map(({ sentence }) => sentence)).toEqual([
      'Collect events with the same {{ subject.id }} for 1 hour or until none has come for 5 minutes',
      'Repeat every 1 hour 30 minutes until subject.paid, at most 3 times (at most 2 in 7 days for k)',
      'Wait for yes with the same subject or no with the same subject since step s0 began',
    ]);
  });

  it.each<[object[], string]>([
    [[{}], 'steps[0] required'],
    [[{ ...log, id: 'a.b' }], 'steps[0].id invalid_value'],
    [[{ id: 'in', steps: inner }], 'steps[0].steps[0].id duplicate_id'],
    [[{ ...log, stop: true }], 'steps[0].stop conflict'],
    [[{ later: {} }], 'steps[0].steps required'],
    [[{ repeat: { times: 2 }, steps: inner }], 'steps[0].repeat conflict'],
    [[{ repeat: { every: '1 day' } }], 'steps[0].steps required'],
    [[{ repeat: { every: '11 years' }, steps: inner }], 'steps[0].repeat.every too_far'],
    [[{ repeat: { every: '5 ms' }, steps: inner }], 'steps[0].repeat.every too_fast'],
    [[{ repeat: { every: '1 day', until: 'item > 1' }, steps: inner }], 'steps[0].repeat.until unknown_variable'],
    [
      [{ repeat: { every: '1 day' }, steps: [{ id: 'l', later: {}, steps: inner }] }],
      'steps[0].steps[0].later misplaced',
    ],
    [
      [{ repeat: { schedule: { every: 'week', on: '{{ subject.day }}', at: '25:61' } }, steps: inner }],
      'steps[0].repeat.schedule.at bad_schedule',
    ],
    [
      [{ repeat: { schedule: { cron: '{{ subject.cron }}', timezone: 'Mars' } }, steps: inner }],
      'steps[0].repeat.schedule.timezone bad_timezone',
    ],
    [[{ ...days(1), cap: { limit: 1, per: '1 day' } }], 'steps[0].cap misplaced'],
    [[{ ...log, cap: { limit: 1, per: '{{ vars.per }}' } }], 'steps[0].cap.per unreadable'],
    [[{ ...log, retry: { on: 404 } }], 'steps[0].retry.on misplaced'],
    [[{ http: { url: 'https://a.example/', accept: 404 }, retry: { on: [404] } }], 'steps[0].retry.on conflict'],
    [[{ log: '{{ events }}' }], 'steps[0].log unknown_variable'],
    [[{ waitFor: { event: 'a' } }], 'steps[0].waitFor.match required'],
    [[{ waitFor: { event: 'a', any: [{ event: 'b', match: 'subject' }] } }], 'steps[0].waitFor.event conflict'],
    [[{ waitFor: { event: 'a', match: 'subject', since: 's1' } }, log], 'steps[0].waitFor.since bad_since'],
    [
      [{ loop: [1], steps: inner }, { waitFor: { event: 'a', match: 'subject', since: 'in' } }],
      'steps[1].waitFor.since bad_since',
    ],
    [[{ later: {}, ...days(1), steps: inner }], 'steps[0].delay conflict'],
    [
      [{ later: {}, steps: [{ id: 'b', steps: [{ id: 'c', later: {}, steps: inner }] }] }],
      'steps[0].steps[0].steps[0].later later_in_later',
    ],
    [[{ ...days(1), if: 'true' }], 'steps[0].if misplaced'],
    [[{ ...days(1), lock: 'a' }], 'steps[0].lock misplaced'],
    [[{ steps: inner, retry: {} }], 'steps[0].retry misplaced'],
    [[{ lock: 'a', steps: [{ id: 'b', lock: 'b', ...log }] }], 'steps[0].steps[0].lock nested_lock'],
    [[{ lock: '', ...log }], 'steps[0].lock bad_key'],
    [[{ steps: inner }, { ...log, needs: ['in'] }], 'steps[1].needs bad_needs'],
    [
      [
        { later: {}, steps: inner },
        { ...log, needs: { any: ['s0'] } },
      ],
      'steps[1].needs bad_needs',
    ],
    [[{ ...log, needs: ['s0'] }], 'steps[0].needs needs_circle'],
    [[{ ...log, needs: ['s1'] }, log], 'steps[0].needs needs_circle'],
    [[{ steps: [{ id: 'b', ...redirect }] }], 'steps[0].steps[0].redirect bad_redirect'],
    [[days(1), redirect], 'steps[1].redirect bad_redirect'],
    [[log, { redirect: 'https://a.example/{{ steps.s0.output }}' }], 'steps[1].redirect bad_redirect'],
    [[{ waitFor: { event: 'a' } }], 'steps[0].waitFor.match required'],
    [[{ waitFor: { event: 'a', match: 'event.data.id' } }], 'steps[0].waitFor.match bad_match'],
    [[{ waitFor: { event: 'a', match: 'subject', timeout: 'soon' } }], 'steps[0].waitFor.timeout.for unreadable'],
    [[{ delay: { for: '1 day', until: 'noon' } }], 'steps[0].delay conflict'],
    [[{ delay: { until: 'noon', queue: true } }], 'steps[0].delay.queue conflict'],
    [[{ delay: { until: '03/04/2027' } }], 'steps[0].delay.until ambiguous'],
    [[{ delay: { for: 5 } }], 'steps[0].delay.for unreadable'],
    [[{ delay: { for: '11 years' } }], 'steps[0].delay.for too_far'],
    [[{ delay: { until: '{{ event.time }}', timezone: 'Mars' } }], 'steps[0].delay.timezone bad_timezone'],
    [[{ ...log, notAfter: 'every Friday' }], 'steps[0].notAfter recurring'],
    [[{ ...log, retry: { attempts: 100, factor: 10 } }], 'steps[0].retry too_far'],
    [Array.from({ length: 201 }, () => log), 'steps too_large'],
    [[{ log: 'é'.repeat(140_000) }], ' too_large'],
  ])('refuses steps %#', (steps, want) => expect(problems(steps)).toEqual([want]));

  it.each<[object, string]>([
    [{ name: '$later' }, 'name invalid_value'],
    [{ timezone: 'Chicago' }, 'timezone bad_timezone'],
    [{ trigger: {} }, 'trigger conflict'],
    [{ trigger: { event: 'morrow.other' } }, 'trigger.event reserved_event'],
    [{ trigger: { event: 'a', within: '1 day' } }, 'trigger.within misplaced'],
    [{ trigger: { event: 'a', if: 'steps.s0.status == ""' } }, 'trigger.if unknown_variable'],
    [{ trigger: { any: [{ event: 'a', schedule: {} }] } }, 'trigger.any[0].schedule unknown_key'],
    [{ overlap: { policy: 'skip' } }, 'overlap.key required'],
    [{ limits: { run: '0 days' } }, 'limits.run amount_not_positive'],
  ])('refuses %j', (more, want) => expect(problems([log], more)).toEqual([want]));

  it('refuses a schedule that never occurs', () => {
    expect(problems([log], { trigger: { schedule: { cron: '0 0 30 2 *' } } })).toEqual([
      expect.stringMatching(/bad_schedule$/),
    ]);
  });

  it.each([{ forEach: 'true' }, { overlap: { policy: 'skip', key: 'a' } }, { trigger: { all: [{ event: 'a' }] } }])(
    'refuses a redirect with %j',
    (more) => expect(problems([redirect], more)).toEqual(['steps[0].redirect bad_redirect']),
  );

  it.each<object[]>([
    [{ delay: { until: '2001-01-01', ifPast: 'fail' } }],
    [{ delay: { until: 'February 29' } }],
    [{ delay: { until: '03/04/2027', dateOrder: '{{ vars.order }}' } }],
    [{ later: {}, steps: inner }, redirect],
    [
      { ...log, needs: ['s1'] },
      { ...log, needs: [] },
    ],
  ])('accepts steps %#', (...steps) => expect(problems(steps)).toEqual([]));

  it.each<[string, object[], boolean]>([
    ['delays in a row', [days(15), { ...days(15), ...log }], true],
    ['a day less', [days(15), days(14)], false],
    ['a later block and its own delay', [{ later: { for: '20 days' }, steps: [{ id: 'in', ...days(10) }] }], true],
    ['a later block beside a delay', [{ later: { for: '20 days' }, steps: inner }, days(20)], false],
    ["a later block counted from the run's start", [days(20), { later: { for: '20 days' }, steps: inner }], false],
    ['delays side by side', [days(20), { ...days(20), needs: [] }], false],
    ['the longer of two needs', [days(20), { ...days(1), needs: [] }, { ...days(10), needs: ['s0', 's1'] }], true],
    [
      'the shorter of two needs',
      [days(20), { ...days(1), needs: [] }, { ...days(10), needs: { any: ['s0', 's1'] } }],
      false,
    ],
    ['a condition', [{ ...days(40), ...log, if: 'has(subject.a)' }], false],
    ['a loop', [{ loop: 'event.data.a', steps: [{ id: 'in', ...days(40) }] }], false],
    ['a stop that may come first', [{ stop: true, if: 'has(subject.a)' }, days(40)], false],
    ['a token', [{ delay: { for: '{{ event.data.n }} days' } }, days(29)], false],
    ['an offset', [days(40, { offset: '-11 days' })], false],
    ['a skipped hold', [days(10), days(5, { from: 'run', ifPast: 'skip' }), days(25)], false],
    ['a month, which may be February', [{ delay: '1 month' }], false],
  ])('against a run limit, weighs %s', (_, steps, refused) => {
    expect(problems(steps, { limits: { run: '30 days' } })).toEqual(refused ? ['limits.run run_limit'] : []);
  });

  it.each<[object, string, string]>([
    [{ htpp: {} }, 'steps[0].htpp', 'Unknown key "htpp". Did you mean "http"?'],
    [{ delay: { for: '1 day', windw: {} } }, 'steps[0].delay.windw', 'Unknown key "windw". Did you mean "window"?'],
    [{ delay: { for: { amout: 1 } } }, 'steps[0].delay.for.amout', 'Unknown key "amout". Did you mean "amount"?'],
    [{ ...log, needs: { ayn: ['a'] } }, 'steps[0].needs.ayn', 'Unknown key "ayn". Did you mean "any"?'],
    [{ waitFor: { event: 'a', match: { path: 'subject' } } }, 'steps[0].waitFor.match.equals', '"equals" is required.'],
    [{ http: { url: [] } }, 'steps[0].http.url', 'Expected text or a mapping, but found a list.'],
  ])('explains %j', (step, path, message) => {
    expect(checkWorkflow(documentOf([step]))).toMatchObject({ errors: [{ path, message }] });
  });

  it('gives one text for one document, in whatever order its keys came', () => {
    const texts = [
      { log: 5, if: false },
      { if: 'false', log: '5' },
    ].map((step) => {
      const checked = checkWorkflow(documentOf([step]));
      return checked.ok && documentText(checked.document);
    });
    expect(texts).toEqual(
      Array(2).fill('{"name":"w","trigger":{"event":"go"},"steps":[{"id":"s0","if":"false","log":"5"}]}'),
    );
  });

  it('never throws, and what it accepts compiles and evaluates', () => {
    const words = fc.constantFrom(
      'a',
      's0',
      'subject',
      '1 day',
      'noon',
      '{{ event.id }}',
      '{{',
      '{% if %}',
      'true',
      '[1]',
      'https://a.example/',
      '',
      '\0',
    );
    const keys = fc.constantFrom(
      ...'id if needs delay later for until notAfter lock http url body log loop steps set emit type waitFor event match timeout queue window from retry stop __proto__'.split(
        ' ',
      ),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        words,
        fc.jsonValue({ maxDepth: 0 }),
        fc.bigInt(),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(keys, tie('value'), { maxKeys: 2 }),
      ),
    }));
    let accepted = 0;
    fc.assert(
      fc.property(fc.dictionary(keys, value, { maxKeys: 2 }), fc.boolean(), (step, logs) => {
        const checked = checkWorkflow(documentOf([{ ...(logs && log), ...step }]));
        if (!checked.ok) return void expect(checked.errors[0]?.message).toBeTruthy();
        accepted += 1;
        expect(readWorkflow(documentText(checked.document)).ok).toBe(true);
        for (const { body, wait, if: condition } of compileWorkflow(checked.document).allSteps) {
          for (const expression of [condition, wait?.timing, body.kind === 'action' ? body.request : undefined])
            expression?.evaluate(scopeOf());
        }
      }),
      { seed: 1, numRuns: 2000 },
    );
    expect(accepted).toBeGreaterThan(100);
    fc.assert(
      fc.property(fc.anything({ withBigInt: true }), (anything) => !checkWorkflow(anything).ok),
      { seed: 1 },
    );
  });
});

describe('a compiled workflow', () => {
  it('has timings with their defaults and tokens filled in', () => {
    const [later, delay] = compiled([
      { later: {}, steps: inner },
      {
        delay: { for: { amount: '{{ event.data.n }}' }, timezone: '{{ subject.zone | default: "UTC" }}', queue: 'q' },
        notAfter: 'noon',
      },
    ]).steps;
    const scope = scopeOf({ n: 2 });
    expect([later?.wait?.from, later?.wait?.timing.evaluate(scope)]).toEqual([
      'run',
      { ok: true, value: { for: '1 minute' } },
    ]);
    expect(delay?.wait?.timing.evaluate(scope)).toEqual({ ok: true, value: { for: { amount: '2' }, timezone: 'UTC' } });
    expect(delay?.notAfter?.evaluate(scope)).toEqual({ ok: true, value: { until: 'noon', timezone: 'UTC' } });
    expect([delay?.wait?.from, delay?.wait?.timing.reads.has('subject'), delay?.ordinal]).toEqual(['step', true, 2]);
  });

  it.each<[object, string]>([
    [{ later: { for: '7d' }, steps: inner }, 'Wait 7 days after the run starts'],
    [
      { delay: { until: '{{ subject.visit }}', offset: '-1 day', at: '09:00' } },
      'Wait until {{ subject.visit }}, less 1 day, at 09:00',
    ],
    [
      { ...days(2), if: 'true', http: { url: 'https://u:p@a.example/a?key=1' } },
      'If true, wait 2 days, then send a POST request to https://a.example/a',
    ],
    [
      { waitFor: { event: 'paid', match: 'subject', timeout: '1h' } },
      'Wait for paid with the same subject, at most 1 hour',
    ],
  ])('reads back step %#', (step, sentence) => expect(compiled([step]).steps[0]?.sentence).toBe(sentence));

  it('reads back its trigger', () => {
    const trigger = { all: [{ event: 'a' }, { event: 'b' }], within: '2d' };
    expect(describeTrigger(documentOf([log], { trigger }) as WorkflowDocument)).toBe(
      'When one subject has done a and b within 2 days',
    );
  });

  it('compares match values as text', () => {
    const event = { data: { n: 7, long: 9007199254740993123n, list: ['a'], none: null, empty: '' } };
    const paths = ['data.n', 'data.long', 'data.list[0]', 'data.none', 'data.empty', 'data.constructor', 'subject'];
    expect(paths.map((path) => valueAt(event, path))).toEqual([
      '7',
      '9007199254740993123',
      'a',
      ...Array(4).fill(undefined),
    ]);
  });
});

describe('the reference', () => {
  const examples = [
    ...['README.md', 'docs/workflows.md', 'docs/coming-from.md']
      .map(fromRoot)
      .join('')
      .matchAll(/```yaml\n(.*?)```/gs),
  ].map(([, text]) => text!);

  it.each(examples)('has a valid example %#', (example) => {
    const head = example.startsWith('name:') ? '' : 'name: example\ntrigger: { event: go }\n';
    expect(readWorkflow(head + example)).toMatchObject({ ok: true });
  });

  it('has a JSON Schema that refuses unknown keys', () => {
    expect(JSON.stringify(jsonSchemaOf(workflowSchema, ''))).toMatch(/"cancelOn".*"additionalProperties":false/);
  });
});

it.each([
  [{ log: '{{ vars.api_ulr }}' }, ['vars.api_ulr is not set in the workspace. Did you mean "api_url"?']],
  [{ log: 'a', if: 'vars.limit > 3' }, [expect.stringContaining('vars.limit is not set')]],
  [{ log: '{{ vars.api_url }} {{ vars.other | default: "x" }}' }, []],
  [{ log: '{% if vars.other %}{{ vars.other }}{% endif %}' }, []],
  [{ log: '{{ vars.other }}', if: 'has(vars.other)' }, []],
])('warns of a variable that %j needs and the workspace lacks', (step, messages) => {
  const warnings = warningsOf(checkWorkflow(documentOf([step])).document, { api_url: 'https://a.example' });
  expect(warnings.map(({ message }) => message)).toEqual(messages);
});

it.each([
  ['starts', undefined],
  ['timzone', 'timezone'],
  ['ofset', 'offset'],
])('suggests for %s: %s', (key, suggested) => {
  const [{ message }] = checkWorkflow(documentOf([days(1, { [key]: 'x' })])).errors;
  expect(/Did you mean "(.*)"/.exec(message)?.[1]).toBe(suggested);
});
