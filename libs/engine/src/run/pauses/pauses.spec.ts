import { at, event, hook, log, pause as delay, play, subject } from '../../simulator/play.fixture.js';

const W = { workflow: 'w' };
const pause = (minutes: number, scope: object = W) => ({ at: at(minutes), pause: scope });
const unpause = (minutes: number, scope: object = W) => ({ at: at(minutes), unpause: scope });
const events = (...minutes: number[]) => minutes.map((minute, n) => event(minute, 'go', { n }, `u${n}`));
const numbered = (id: string, more = {}) =>
  hook(id, { http: { url: 'https://api.example/x', body: '{{ event.data.n }}' }, ...more });
const numbers = ({ requests }) => requests.map(({ body }) => body);
const ENDPOINT = { endpoint: 'api.example' };
const PER_MINUTE = { perSecond: 1 / 60 };
const SCOPES = [[W], [{ ...W, step: 'a' }], [ENDPOINT], [{ all: true }]];

describe.each(SCOPES)('a pause of %j', (scope) => {
  const held = (workflow: object, timeline: object[], more = {}) =>
    play(workflow, [pause(-1, scope), ...timeline, unpause(60, scope)], more);

  it('holds what falls due, and lets it go oldest first', () => {
    const played = held(
      { steps: [numbered('a', { delay: '{{ 30 | minus: event.data.n }} minutes' })] },
      events(0, 0, 0),
    );
    expect([played.actions, numbers(played)]).toEqual([
      ['a@60', 'a@60', 'a@60'],
      [2, 1, 0],
    ]);
    expect(played.runs[0]).toEqual({ run: 'completed', a: 'completed paused released' });
  });

  it('uses up no retry', () => {
    const steps = [hook('a', { retry: { attempts: 2, backoff: '10 minutes', jitter: false } })];
    const played = play({ steps }, [event(0), pause(1, scope), unpause(60, scope)], { responses: { a: [503] } });
    expect([played.actions, played.runs[0].run]).toEqual([['a@0', 'a@60'], 'completed']);
  });

  it('keeps its rate, with newer work behind, and spends none of it on what is skipped', () => {
    const steps = [numbered('a', { if: '!has(subject.gone)' })];
    const timeline = [pause(-1, scope), ...events(0, 1, 2, 3, 60.5, 90), subject(9, { gone: true }, 'u1')];
    const played = play({ steps }, [...timeline, unpause(60, { ...scope, ...PER_MINUTE })]);
    expect(played.actions).toEqual(['a@60', 'a@61', 'a@62', 'a@63', 'a@90']);
    expect(numbers(played)).toEqual([0, 2, 3, 4, 5]);
  });

  it('ends by itself', () => {
    const played = play({ steps: [hook('a')] }, [pause(0, { ...scope, until: '2 hours' }), event(1), event(200)]);
    expect(played.actions).toEqual(['a@120', 'a@200']);
  });

  it('lets events cancel, also from a backlog', () => {
    const workflow = { cancelOn: [{ event: 'refund', match: 'subject' }], steps: [hook('a')] };
    const timeline = [event(1), { at: at(10), outage: '3 hours' }, event(12, 'refund')];
    const played = play(workflow, [pause(0, { ...scope, until: at(15) }), ...timeline]);
    expect([played.actions, played.runs[0].run]).toEqual([[], 'cancelled cancelled_by_event']);
  });

  it.each([
    ['its own', (window) => [hook('a', { delay: { for: '5 minutes', window } })]],
    ["a bare delay's", (window) => [delay('p', 5, { window }), hook('a')]],
    ["a block's", (window) => [{ id: 'b', later: { for: '5 minutes', window }, steps: [hook('a')] }]],
  ])('waits for %s window to open again', (_, steps) => {
    expect(held({ steps: steps({ from: '09:00', to: '10:30' }) }, [event(0)]).actions).toEqual([`a@${23 * 60}`]);
  });

  it('keeps the spacing and the order of a queue', () => {
    const played = held({ steps: [delay('p', 10, { queue: true }), numbered('a')] }, events(0, 0, 0, 0, 0, 0, 0, 0));
    expect(played.actions).toEqual([60, 70, 80, 90, 100, 110, 120, 130].map((minute) => `a@${minute}`));
    expect(numbers(played)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  });

  it('takes back what waits behind a throttle', () => {
    const steps = [hook('a', { if: '!has(subject.gone)', throttle: { limit: 1, per: '10 minutes' } })];
    const timeline = [...events(0, 0, 0), pause(1, scope), subject(2, { gone: true }, 'u2'), unpause(5, scope)];
    expect(play({ steps }, timeline).actions).toEqual(['a@0', 'a@10']);
  });

  it('keeps a lock with its holder', () => {
    const played = held({ steps: [numbered('a', { lock: 'k' })] }, events(0, 1, 2));
    expect([played.actions, numbers(played)]).toEqual([
      ['a@60', 'a@60', 'a@60'],
      [0, 1, 2],
    ]);
  });

  it.each([
    ['an action', [hook('a', { lock: 'k' }), hook('c')]],
    ['a block', [{ id: 'b', lock: 'k', steps: [hook('a'), hook('c')] }]],
    ['a later block', [{ id: 'b', later: '1 minute', lock: 'k', steps: [hook('a')] }]],
  ])('lets a cancel reach those who wait for the lock of %s', (_, steps) => {
    const played = held({ steps }, [...events(0, 1, 2), { at: at(9), cancel: W }]);
    expect([played.actions, played.runs.map(({ run }) => run)]).toEqual([[], Array(3).fill('cancelled')]);
  });

  it("follows the subject's new date", () => {
    const steps = [hook('a', { delay: { until: '{{ subject.visit }}' }, lock: 'k' })];
    const timeline = [subject(0, { visit: at(10) }), event(0), subject(20, { visit: at(500) })];
    expect(held({ steps }, timeline).actions).toEqual(['a@500']);
  });

  it.each([
    ['notAfter', { steps: [hook('a', { notAfter: at(30) })] }, [], 'skipped paused expired'],
    ['a switch', { steps: [hook('a')] }, [{ at: at(9), disable: W }], 'skipped paused released not_live'],
    ["the run's limit", { limits: { run: '30 minutes' }, steps: [hook('a')] }, [], 'cancelled paused deadline'],
    ['a deletion', { steps: [hook('a')] }, [{ at: at(9), delete: W }], 'cancelled paused cancelled'],
    ['a cancel', { steps: [hook('a'), hook('b')] }, [{ at: at(9), cancel: W }], 'cancelled paused cancelled'],
    [
      "its block's if",
      { steps: [{ id: 'b', if: '!has(subject.gone)', later: {}, steps: [hook('a'), hook('c')] }] },
      [subject(9, { gone: true })],
      'skipped paused released condition_unmet',
    ],
  ])('yields to %s', (_, workflow, timeline, told) => {
    const played = held(workflow, [event(0), ...timeline]);
    expect([played.actions, played.runs[0].a]).toEqual([[], told]);
  });
});

it('holds the steps of a named block or loop, and no others', () => {
  const steps = [
    { id: 'l', needs: [], loop: [1, 2], steps: [{ id: 'b', steps: [log('a')] }] },
    hook('c', { needs: [] }),
  ];
  const scope = { ...W, step: 'l' };
  expect(play({ steps }, [pause(0, scope), event(1), unpause(9, scope)]).actions).toEqual(['c@1', 'a@9', 'a@9']);
});

it("does not read a block's if again once the block has done something", () => {
  const steps = [{ id: 'b', if: '!has(subject.done)', steps: [{ id: 's', set: { done: true } }, hook('a')] }];
  expect(play({ steps }, [pause(0, ENDPOINT), event(1), unpause(9, ENDPOINT)]).actions).toEqual(['s@1', 'a@9']);
});

it('holds to no window that the action was not in', () => {
  const steps = [hook('a', { delay: { for: '5 minutes', window: { from: '15:00', to: '16:00' } } })];
  expect(play({ steps }, [pause(0), event(0), { at: at(1), runNow: W }, unpause(9)]).actions).toEqual(['a@9']);
});

it('lets nothing go until the last of several pauses has ended', () => {
  const timeline = [pause(0), pause(0, ENDPOINT), pause(0, { all: true }), ...events(1, 2, 3)];
  const ends = [
    unpause(10),
    unpause(20, { all: true, ...PER_MINUTE }),
    unpause(21.5, { ...ENDPOINT, perSecond: 1 / 600 }),
  ];
  const played = play({ steps: [numbered('a')] }, [...timeline, ...ends]);
  expect([played.actions, numbers(played)]).toEqual([
    ['a@22', 'a@31.5', 'a@41.5'],
    [0, 1, 2],
  ]);
});

it('holds again what a new pause finds in mid-release', () => {
  const timeline = [pause(0), ...events(1, 2, 3), unpause(10, { ...W, ...PER_MINUTE }), pause(10.5), unpause(30)];
  expect(play({ steps: [hook('a')] }, timeline).actions).toEqual(['a@10', 'a@30', 'a@30']);
});

it.each([
  ['raised', 0.001, 1 / 60, ['a@10', 'a@11', 'a@12']],
  ['lowered', 1 / 60, 1 / 600, ['a@10', 'a@20', 'a@30']],
])('follows a rate that is %s in mid-release', (_, first, second, actions) => {
  const ends = [unpause(10, { ...W, perSecond: first }), unpause(10.5, { ...W, perSecond: second })];
  expect(play({ steps: [hook('a')] }, [pause(0), ...events(1, 2, 3), ...ends]).actions).toEqual(actions);
});

it('does not repeat the delay of a resumed action', () => {
  const steps = [hook('a', { delay: { until: '{{ subject.visit }}' } })];
  const timeline = [pause(0, { endpoint: 'other.example' }), subject(0, { visit: at(10) }), event(0)];
  const resumed = [pause(20), { at: at(21), resume: { ...W, to: 'newest' } }, subject(22, { visit: at(500) })];
  const played = play({ steps }, [...timeline, ...resumed, unpause(30)], { responses: { a: [400] } });
  expect(played.actions).toEqual(['a@10', 'a@30']);
});

it('refuses Run now for what it holds', () => {
  const timeline = [pause(0), event(1), { at: at(2), runNow: W }, unpause(9)];
  expect(play({ steps: [hook('a')] }, timeline).actions).toEqual(['a@9']);
});

it('lets more go than fits in a page', () => {
  const played = play({ steps: [numbered('a')] }, [pause(0), ...events(...Array(450).fill(1)), unpause(9)]);
  expect(numbers(played)).toEqual([...Array(450).keys()]);
});

it.each([
  ['HTTPS://API.Example/some/path?x=1', true],
  [' Api.Example. ', true],
  ['api.example:443', true],
  ['api.example/x', true],
  ['http://api.example', false],
  ['api.example:80', false],
  ['example', false],
  ['mail server', false],
])('reads the endpoint %j', (endpoint, holds) => {
  expect(play({ steps: [hook('a')] }, [pause(0, { endpoint }), event(1)]).actions).toEqual(holds ? [] : ['a@1']);
});

it.each([
  [{}, 'exactly one'],
  [{ all: false }, 'exactly one'],
  [{ ...W, ...ENDPOINT }, 'exactly one'],
  [{ step: 'a' }, 'needs its'],
  [{ endpoint: '*.example' }, 'Expected an http'],
  [{ endpoint: 'ftp://api.example' }, 'Expected an http'],
  [{ ...W, until: '2020-01-01' }, 'passed'],
])('refuses the pause %j', (scope, message) => {
  expect(() => play({ steps: [hook('a')] }, [pause(0, scope)])).toThrow(message);
});
