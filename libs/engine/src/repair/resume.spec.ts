import { expect, it } from '@jest/globals';
import { at, event, hook, log, pause, play } from '../simulator/play.fixture.js';

const resume = (minutes, more = {}) => ({ at: at(minutes), resume: { workflow: 'w', ...more } });
const publish = (minutes, steps) => ({ at: at(minutes), publish: { name: 'w', trigger: { event: 'go' }, steps } });
const [a, x, b] = [log('a'), hook('x'), log('b')];

/** The step `x` is refused once, and the run is resumed at 30. */
const resumed = (workflow, more = [], x = [400]) =>
  play(Array.isArray(workflow) ? { steps: workflow } : workflow, [event(0), ...more, resume(30)], { responses: { x } });

it.each([
  ['goes on at the failed step', [a, x, b], 'a@0 x@0 x@30 b@30'],
  [
    'repeats neither its delay nor its if',
    [{ ...x, delay: '5 minutes', if: `now < timestamp("${at(9)}")` }, b],
    'x@5 x@30 b@30',
  ],
  ['counts a later delay from the resume', [x, pause('wait', 5), b], 'x@0 x@30 b@35'],
  ['leaves what went on regardless', [{ ...x, onError: 'continue' }, b], 'x@0 b@0 x@30'],
  ['runs what needed it', [x, { ...a, needs: [] }, { ...b, needs: ['x', 'a'] }], 'a@0 x@0 x@30 b@30'],
  [
    'goes on inside blocks',
    [{ id: 'l', later: '5 minutes', steps: [{ id: 'k', steps: [x] }, b] }, a],
    'a@0 x@5 x@30 b@30',
  ],
  ['takes up only the items that failed', [{ id: 'e', loop: [1, 2], steps: [x, b] }, a], 'x@0 x@0 b@0 a@0 x@30 b@30'],
])('%s', (_, steps, actions) => {
  const played = resumed(steps);
  expect(played.actions.join(' ')).toBe(actions);
  expect(played.runs.map(({ run }) => run)).toEqual(['completed resumed']);
});

it('numbers attempts on, gives the retry policy a fresh start, and raises a second error', () => {
  const retry = { attempts: 2, backoff: '1 minute', jitter: false };
  const alarm = { name: 'alarm', trigger: { event: 'morrow.run.errored' }, steps: [a] };
  const played = resumed([{ ...x, retry }], [{ at: at(-1), publish: alarm }], [500, 500, 500, 500]);
  expect(played.actions).toEqual(['x@0', 'x@1', 'a@1', 'x@30', 'x@31', 'a@31']);
  expect(played.simulation.actions.filter(({ step }) => step === 'x').map(({ attempt }) => attempt)).toEqual([
    1, 2, 3, 4,
  ]);
});

it('keeps the request, unless it is moved too, and keeps outputs and items', () => {
  const steps = (url) => [
    hook('h'),
    {
      id: 'e',
      loop: [7],
      steps: [
        { id: 'x', http: { url } },
        { id: 'b', log: '{{ steps.h.output.status }} {{ item }}' },
      ],
    },
  ];
  const [wrong, right] = ['https://wrong.example/', 'https://right.example/'];
  const { requests } = play(
    { steps: steps(wrong) },
    [event(0), publish(1, [a, ...steps(right)]), resume(2), resume(3, { to: 'newest' })],
    {
      responses: { x: [404, 404] },
    },
  );
  expect(requests.slice(1).map((request) => request.url ?? request)).toEqual([wrong, wrong, right, '200 7']);
});

it('mends a step that could not be rendered, and runs one that was added after it', () => {
  const timeline = [event(0), publish(1, [a, log('x'), log('n'), b]), resume(2, { to: 2 })];
  expect(play({ steps: [a, { id: 'x', log: '{{ event.data.typo }}' }, b] }, timeline).actions.join(' ')).toBe(
    'a@0 x@2 n@2 b@2',
  );
});

it.each([
  ['into a block that has ended', [{ id: 'k', steps: [a] }, x, b], [{ id: 'k', steps: [a, b] }, x], 'a@0 x@0'],
  ['ahead of its wait', [x, pause('wait', 60), b], [b, x, pause('wait', 60)], 'x@0'],
])('is not resumed onto a version that moves a skipped step %s', (_, first, second, actions) => {
  const timeline = [event(0), publish(1, second), resume(30, { to: 'newest' })];
  const played = play({ steps: first }, timeline, { responses: { x: [400] } });
  expect([played.actions.join(' '), played.runs[0].run]).toEqual([actions, 'completed_with_errors']);
});

it('is not moved, once resumed, to a version that has a step to come at a place it has passed', () => {
  const [wait, migrate] = [pause('wait', 60), { at: at(40), migrate: { workflow: 'w' } }];
  const timeline = [event(0), resume(30), publish(35, [b, x, wait]), migrate];
  const played = play({ steps: [x, wait, b] }, timeline, { responses: { x: [400] } });
  expect([played.actions.join(' '), played.runs[0].run]).toEqual(['x@0 x@30 b@90', 'completed resumed']);
});

it('obeys a cancel that came under its own version, when it is moved to one that matches in another way', () => {
  const second = publish(5, [x, b]);
  second.publish.cancelOn = [{ event: 'undo', match: 'type' }];
  const first = { cancelOn: [{ event: 'undo', match: 'subject' }], steps: [x, b] };
  const timeline = [event(0), event(3, 'undo'), second, resume(30, { to: 'newest' })];
  expect(play(first, timeline, { responses: { x: [400] } }).actions).toEqual(['x@0']);
});

it('does not read its if again after waiting for its lock', () => {
  const steps = [{ id: 'k', lock: 'one', if: `now < timestamp("${at(9)}")`, steps: [x, pause('wait', 1), b] }];
  expect(resumed(steps, [event(1)], [400, 400]).actions.join(' ')).toBe('x@0 x@1 x@30 b@31 x@31 b@32');
});

it('waits for its lock again', () => {
  const steps = [{ id: 'k', lock: 'one', steps: [x, pause('wait', 20), b] }];
  expect(resumed(steps, [event(25)]).actions).toEqual(['x@0', 'x@25', 'b@45', 'x@45', 'b@65']);
});

it('takes up more items than one decision may', () => {
  const items = [...Array(1200).keys()];
  const { actions, runs } = resumed(
    [{ id: 'e', loop: items, steps: [x] }],
    [],
    items.map(() => 400),
  );
  expect([actions.length, runs[0].run]).toEqual([2400, 'completed resumed']);
});

const overlap = (policy) => ({ overlap: { policy, key: 'k' }, steps: [x, pause('wait', 10)] });

it.each([
  [
    'an event has cancelled its work',
    { cancelOn: [{ event: 'undo', match: 'subject' }], steps: [x] },
    [event(1, 'undo')],
  ],
  [
    'one of its waits was cancelled',
    [{ id: 'l', later: '1 minute', steps: [x, b] }, pause('wait', 100), a],
    [{ at: at(5), cancel: { workflow: 'w' } }],
  ],
  [
    'a step has stopped it',
    [{ id: 'l', later: '1 minute', steps: [x, b] }, pause('wait', 10), { id: 's', stop: true }],
    [],
  ],
  ['its subject was deleted', [x], [{ at: at(1), delete: { subject: 'u1' } }]],
  ['its workflow was deleted', [x], [{ at: at(1), delete: { workflow: 'w' } }, publish(2, [x])]],
  ['its workflow is off', [x], [{ at: at(1), disable: { workflow: 'w' } }]],
  ['its block is off', [{ id: 'k', steps: [x] }], [{ at: at(1), disable: { workflow: 'w', step: 'k' } }]],
  ['its notAfter has passed', [{ ...x, notAfter: '10 minutes' }], []],
  ['its limit has passed', { limits: { run: '10 minutes' }, steps: [x] }, []],
  ['a newer run has come and gone', overlap('replace'), [event(1)]],
  ['another run has its key', overlap('skip'), [event(25)]],
  ['its trigger could not be read', { trigger: { event: 'go', if: 'event.data.typo' }, steps: [x] }, []],
])('leaves a run as it ended if %s', (_, workflow, more) => {
  expect(resumed(workflow, more).runs[0].run).toMatch(/^completed_with_errors( bad_condition| stopped)?$/);
});

it.each(['skip', 'replace'])('holds its overlap key again under %s', (policy) => {
  const { runs } = resumed(overlap(policy), [event(35)]);
  expect(runs.map(({ run }) => run)).toEqual(
    policy === 'skip' ? ['completed resumed'] : ['cancelled resumed replaced', 'completed'],
  );
});

it('mends under a pause what it holds and what had failed', () => {
  const steps = (url) => [{ id: 'x', delay: '5 minutes', http: { url } }];
  const [wrong, right, scope] = ['https://wrong.example/', 'https://right.example/', { workflow: 'w' }];
  const timeline = [
    ...[event(0), event(3), { at: at(6), pause: scope }, publish(9, [a, ...steps(right)])],
    ...[{ at: at(10), migrate: scope }, resume(11, { to: 'newest' }), { at: at(20), unpause: scope }],
  ];
  const { actions, requests } = play({ steps: steps(wrong) }, timeline, { responses: { x: [404] } });
  expect(actions).toEqual(['x@5', 'x@20', 'x@20']);
  expect(requests.map(({ url }) => url)).toEqual([wrong, right, right]);
});
