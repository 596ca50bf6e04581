import { expect, it } from '@jest/globals';
import { at, event, hook, log, pause, play, subject } from '../simulator/play.fixture.js';

const publish = (minutes, more) => ({ at: at(minutes), publish: { name: 'w', trigger: { event: 'go' }, ...more } });
const migrate = (minutes, more = {}) => ({ at: at(minutes), migrate: { workflow: 'w', ...more } });
const asWorkflow = (given) => (Array.isArray(given) ? { steps: given } : given);

/** Starts a run at 0, publishes at 4 and moves at 5. */
const moved = (first, second, how = {}, more = [], scenario = {}) =>
  play(asWorkflow(first), [event(0), publish(4, asWorkflow(second)), migrate(5, how), ...more], scenario);

const [a, b, n, wait] = [log('a'), log('b'), log('n'), pause('wait', 10)];
const later = (id, minutes, steps) => ({ id, later: `${minutes} minutes`, steps });
const loop = (steps) => ({ id: 'each', loop: [1, 2], steps });
const answer = (type, more = {}) => ({
  id: 'wait',
  waitFor: { event: type, match: 'subject', timeout: '1 hour', ...more },
});

it.each([
  ['runs a step that is added ahead', [a, wait, b], [a, wait, n, b], 'a@0 n@10 b@10'],
  ['skips one that is added behind', [a, wait, b], [n, a, wait, b], 'a@0 b@10'],
  ['skips one that would begin at once', [later('l', 10, [b])], [later('l', 10, [b]), n], 'b@10'],
  ['begins a new wait that is still ahead', [wait, b], [later('l', 20, [n]), wait, b], 'b@10 n@20'],
  [
    'begins a new later block beside one that has outlived its item',
    [loop([later('l', 10, [a])])],
    [loop([later('l', 10, [a]), later('m', 20, [n])])],
    'a@10 a@10 n@20 n@20',
  ],
  [
    'begins none in a block that was skipped',
    [{ id: 'k', if: 'false', steps: [a] }, wait, b],
    [{ id: 'k', if: 'false', steps: [later('m', 20, [n]), a] }, wait, b],
    'b@10',
  ],
  ['skips a new wait that has passed', [wait, b], [later('l', 2, [n]), wait, b], 'b@10'],
  ['drops a step that is removed', [a, wait, b, n], [wait, n], 'a@0 n@10'],
  ['follows a new order', [wait, a, b], [wait, b, a], 'b@10 a@10'],
  ['does not repeat a step that is now last', [a, wait, b], [wait, b, a], 'a@0 b@10'],
  ['follows new nesting ahead', [wait, a], [wait, loop([a])], 'a@10 a@10'],
  ['gives a waiting step its new body', [wait], [{ ...log('wait'), delay: '1 day' }], 'wait@10'],
  ['changes every item of a loop', [loop([a, wait, b])], [loop([log('x'), wait, n])], 'a@0 a@0 n@10 n@10'],
])('%s', (_, first, second, actions) => {
  const played = moved(first, second);
  expect(played.actions.join(' ')).toBe(actions);
  expect(played.runs[0].run).toBe('completed migrated');
});

it.each([
  ['its wait is renamed', [wait, b], [pause('other', 10), b]],
  ['its wait is in another block', [wait, b], [{ id: 'block', steps: [wait] }, b]],
  ['a step that is owed would lie behind it', [wait, b], [b, wait]],
  ['a step that has run would be in a loop', [a, wait, b], [wait, loop([a]), b]],
  ['a step that is owed would join a loop that has begun', [loop([wait]), b], [loop([wait, b])]],
  ['its waitFor is now an action', [answer('x'), b], [log('wait'), b]],
  [
    'it has passed the new limit',
    [{ id: 'wait', delay: '{{ 10 }} minutes' }],
    { limits: { run: '3 minutes' }, steps: [{ id: 'wait', delay: '1 ms' }] },
  ],
  [
    'its new overlap key cannot be read',
    [wait],
    { overlap: { policy: 'skip', key: '{{ event.data.x }}' }, steps: [wait] },
  ],
  ['its new timing cannot be read', [wait], [{ id: 'wait', delay: '{{ event.data.x }}' }]],
  [
    'its lock would be taken inside itself',
    [{ id: 'x', lock: 'k', steps: [wait, b] }],
    [{ id: 'x', steps: [wait, { ...b, lock: 'k' }] }],
  ],
])('leaves a run as it is if %s', (_, first, second) => {
  expect(moved(first, second, { retime: true }).simulation).toEqual(play({ steps: first }).simulation);
});

it('describes the steps that ran as they were, and shows those that will not', () => {
  const { runs, simulation } = moved([hook('a'), log('x'), wait, b], [n, a, wait]);
  const original = play({ steps: [hook('a')] }).simulation.runs[0].steps[0];
  expect(simulation.runs[0].steps[0]).toEqual(original);
  expect(runs[0]).toMatchObject({ x: 'completed', b: 'skipped removed', n: 'skipped added' });
});

it('repeats nothing on the way back to an older version', () => {
  const second = [log('x'), wait, b];
  const { actions, simulation } = moved([a, wait, b], second, {}, [
    publish(6, { steps: [wait, a] }),
    migrate(7),
    migrate(8, { to: 1 }),
  ]);
  expect([actions, simulation.runs[0].version]).toEqual([['a@0', 'b@10'], 1]);
});

it.each([
  ['keeps its instant', 30, {}, [], 'b@10'],
  ['is retimed from its first reference', 30, { retime: true }, [], 'b@30'],
  ['is retimed into the past', 1, { retime: true }, [], 'b@5'],
  ['is retimed after its move', 30, {}, [migrate(6, { retime: true })], 'b@30'],
  [
    'stays where an operator put it',
    30,
    { retime: true },
    [{ at: at(1), reschedule: { workflow: 'w', until: at(15) } }],
    'b@15',
  ],
])('has a wait that %s', (_, minutes, how, more, action) => {
  expect(moved([wait, b], [pause('wait', minutes), b], how, more).actions).toEqual([action]);
});

it('keeps the slots of a queue, and the order at a lock', () => {
  const steps = (minutes) => [pause('wait', minutes, { queue: 'q' }), b];
  expect(moved(steps(10), steps(1), { retime: true }, [event(1)]).actions).toEqual(['b@10', 'b@20']);
  const locked = (...inner) => [{ id: 'x', lock: 'k', steps: [wait, ...inner] }];
  expect(moved(locked(a), locked(b), {}, [event(1)]).actions).toEqual(['b@10', 'b@20']);
});

it('follows the attributes that the new version reads, once it is retimed', () => {
  const until = (name) => [{ id: 'wait', delay: { until: `{{ subject.${name} }}` } }, b];
  const changes = [subject(-1, { x: at(10), y: at(20) }), subject(6, { x: at(15), y: at(25) })];
  expect(moved(until('x'), until('y'), {}, changes).actions).toEqual(['b@10']);
  expect(moved(until('x'), until('y'), { retime: true }, changes).actions).toEqual(['b@25']);
  expect(moved(until('x'), [n, ...until('x')], {}, changes).actions).toEqual(['b@15']);
});

it('obeys the new cancelOn, also for an event from before the move, and no longer the old', () => {
  const on = (type) => ({ cancelOn: [{ event: type, match: 'subject' }], steps: [wait, b] });
  const actions = (...events) => moved(on('old'), on('new'), {}, events).actions;
  expect([actions(event(4.5, 'new')), actions(event(6, 'new')), actions(event(6, 'old'))]).toEqual([[], [], ['b@10']]);
});

it('listens for the new event of a waitFor', () => {
  expect(moved([answer('x'), b], [answer('y'), b], {}, [event(6, 'x'), event(7, 'y')]).actions).toEqual(['b@7']);
});

it('takes the new overlap key, limit, notAfter and switches', () => {
  const overlap = { policy: 'replace', key: '{{ subject.id }}' };
  expect(moved([wait, b], { overlap, steps: [wait, b] }, {}, [event(6)]).actions).toEqual(['b@16']);
  const limited = {
    limits: { run: '8 minutes' },
    steps: [{ id: 'wait', delay: '{{ event.data.m | default: 10 }} minutes' }, b],
  };
  expect(moved([wait, b], limited).runs[0].run).toBe('timed_out migrated deadline');
  expect(moved(limited, [wait, b]).actions).toEqual(['b@10']);
  const delayed = { ...b, delay: '10 minutes' };
  expect(moved([delayed], [{ ...delayed, notAfter: at(8) }]).runs[0].b).toBe('skipped expired');
  expect(moved([wait], [wait, n], {}, [{ at: at(6), disable: { workflow: 'w', step: 'n' } }]).actions).toEqual([]);
});

it('gives the new version an output that the old did not read, if the story has it', () => {
  const reading = (id, member) => ({ id: 'b', log: `{{ steps.${id}.output.${member} }}` });
  expect(moved([hook('a'), wait], [hook('a'), wait, reading('a', 'status')]).requests[1]).toBe('200');
  const heard = { ...answer('x'), id: 'a' };
  expect(
    moved([heard, wait], [heard, wait, reading('a', 'timedOut')], {}, [event(1, 'x')]).simulation.runs[0].version,
  ).toBe(1);
});

it('gives a retry the new request, and lets an attempt that is with the executor keep its own', () => {
  const call = (url, more) => [{ id: 'a', http: { url }, retry: { backoff: '10 minutes', jitter: false }, ...more }, b];
  const [first, second] = ['https://one.example/', 'https://two.example/'];
  const retried = moved(call(first), [n, ...call(second)], {}, [], { responses: { a: [500] } });
  expect([retried.actions, retried.requests[1].url]).toEqual([['a@0', 'a@10', 'b@10'], second]);
  const throttle = { limit: 1, per: '10 minutes' };
  const held = moved(call(first, { throttle }), [n, ...call(second, { throttle })], {}, [event(1)]);
  expect([held.actions, held.requests[2].url]).toEqual([['a@0', 'b@0', 'a@10', 'b@10'], first]);
  const responses = { a: [200, 500] };
  const failed = moved(call(first, { throttle }), call(second, { throttle }), {}, [event(1)], { responses });
  expect(failed.requests.flatMap(({ url }) => url ?? [])).toEqual([first, first, second]);
});

it.each([
  ['renders a held retry anew', 'https://two.example/', 'new'],
  ['leaves a held retry alone if its request is unchanged', 'https://one.example/', 'old'],
])('%s', (_, url, body) => {
  const retry = { backoff: '2 minutes', jitter: false };
  const call = (url) => [{ id: 'a', http: { url, body: '{{ subject.name }}' }, retry }];
  const more = [
    subject(-1, { name: 'old' }),
    { at: at(1), pause: { workflow: 'w' } },
    subject(3, { name: 'new' }),
    { at: at(9), unpause: { workflow: 'w' } },
  ];
  const played = moved(call('https://one.example/'), [n, ...call(url)], {}, more, { responses: { a: [500] } });
  expect(played.actions).toEqual(['a@0', 'a@9']);
  expect(played.simulation.actions[1]).toMatchObject({ attempt: 2, request: { url, body } });
});
