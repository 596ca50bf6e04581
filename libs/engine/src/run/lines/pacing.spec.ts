import { describe, expect, it } from '@jest/globals';
import { behindBacklog } from '../../backlog.fixture.js';
import { at, event, hook, log, pause, play } from '../../simulator/play.fixture.js';

const users = (count: number) => Array.from({ length: count }, (_, n) => event(0, 'go', {}, `u${n + 1}`));
const who = { id: 'a', log: '{{ subject.id }}' };

describe('queues', () => {
  const steps = [pause('p', 10, { queue: 'crm' }), who];

  it('leaves the gap of a cancelled wait', () => {
    const cancel = { at: at(1), cancel: { workflow: 'w', step: 'p', subject: 'u2' } };
    expect(play({ steps }, [...users(3), cancel]).actions).toEqual(['a@10', 'a@30']);
  });

  it('keeps a newcomer behind the backlog of an outage', () => {
    const { actions, requests } = play({ steps }, [
      ...users(3),
      { at: at(1), outage: '99 minutes' },
      event(101, 'go', {}, 'u4'),
    ]);
    expect(actions).toEqual(['a@100', 'a@110', 'a@120', 'a@130']);
    expect(requests).toEqual(['u1', 'u2', 'u3', 'u4']);
  });

  it('closes up when a wait in the backlog is cancelled', () => {
    const cancel = { at: at(101), cancel: { workflow: 'w', step: 'p', subject: 'u2' } };
    expect(play({ steps }, [...users(3), { at: at(1), outage: '99 minutes' }, cancel]).actions).toEqual([
      'a@100',
      'a@110',
    ]);
  });

  it('is shared by name between workflows, each with its own spacing', () => {
    const workflows = [
      { name: 'w', trigger: { event: 'go' }, steps },
      { name: 'v', trigger: { event: 'go' }, steps: [pause('p', 1, { queue: 'crm' }), log('b')] },
    ];
    expect(play({}, users(2), { workflows }).actions).toEqual(['a@10', 'b@11', 'a@21', 'b@22']);
  });

  it('keeps 500 a second when timers fire 10 to 30 ms apart, and after an outage does not bunch', () => {
    const engine = behindBacklog([{ steps: [{ ...who, delay: { for: '2 ms', queue: true } }] }]);
    for (const trigger of Array.from({ length: 1000 }, (_, n) => engine.accept('go', {}, `u${n}`, 0))) {
      engine.apply({ kind: 'trigger', trigger });
    }
    let fired = 0;
    const play = (ms: number) => {
      const before = engine.said().length;
      for (let step = 0; step < ms / 20; step++) fired += engine.tick([10, 30, 25, 15][step % 4]);
      return engine.said().length - before;
    };
    expect([play(400), fired]).toEqual([200, 200]);
    fired += engine.tick(500);
    expect(engine.said()).toHaveLength(201);
    expect([play(400), play(1200)]).toEqual([200, 599]);
    expect(engine.said()).toEqual(Array.from({ length: 1000 }, (_, n) => `u${n}`));
    // Each that was behind has been put off once.
    expect(fired).toBeLessThan(1000 + 810);
  });

  it('is not touched by a test run', () => {
    expect(play({ steps }, [{ ...event(0), test: true }, event(0)]).actions).toEqual(['a@0', 'a@10']);
  });
});

describe('locks', () => {
  it('admits loop items singly, and holds through retries', () => {
    const retry = { attempts: 2, backoff: '5 min', jitter: false };
    const steps = [{ id: 'each', loop: '[1, 2]', steps: [hook('x', { lock: 'k', retry })] }];
    expect(play({ steps }, undefined, { responses: { x: [500] } }).actions).toEqual(['x@0', 'x@5', 'x@5']);
  });

  it.each([
    ['a cancel', {}, [{ at: at(5), cancel: { workflow: 'w', step: 'p', subject: 'u1' } }]],
    ['an event', { cancelOn: [{ event: 'stop', match: 'subject' }] }, [event(5, 'stop')]],
    ['deleting the subject', {}, [{ at: at(5), delete: { subject: 'u1' } }]],
  ])('is released by %s', (_, more, ending) => {
    const steps = [{ id: 'block', lock: 'k', steps: [who, pause('p', 60)] }];
    expect(play({ steps, ...more }, [...users(3), ...ending]).actions).toEqual(['a@0', 'a@5', 'a@65']);
  });

  it('checks the condition again when the lock is won', () => {
    const create = [pause('p', 1), { id: 'made', set: { made: true } }];
    const steps = [{ id: 'block', lock: '{{ subject.id }}', if: '!has(subject.made)', steps: create }];
    expect(play({ steps }, [event(0), event(0)]).runs).toMatchObject([
      { made: 'completed' },
      { made: 'skipped condition_unmet' },
    ]);
  });
});

describe('throttles', () => {
  const steps = [
    hook('x', {
      throttle: { key: 'api', limit: 2, per: '1 minute' },
      retry: { attempts: 2, backoff: '1 second', jitter: false },
    }),
  ];

  it('lets at most the limit begin in any span, retries included', () => {
    expect(play({ steps }, users(4), { responses: { x: [500] } }).actions).toEqual(['x@0', 'x@0', 'x@1', 'x@1', 'x@2']);
  });

  it('paces actions that need no executor too', () => {
    expect(play({ steps: [log('a', { throttle: { limit: 2, per: '1 minute' } })] }, users(3)).actions).toEqual([
      'a@0',
      'a@0',
      'a@1',
    ]);
  });

  it('holds the whole key for a Retry-After', () => {
    const responses = { x: [{ status: 429, headers: { 'retry-after': '300' } }] };
    expect(play({ steps }, users(2), { responses }).actions).toEqual(['x@0', 'x@5', 'x@5']);
  });

  it('withdraws the attempt of a run that is cancelled in line', () => {
    const { actions, runs } = play({ steps, cancelOn: [{ event: 'stop', match: 'subject' }] }, [
      ...users(3),
      event(0, 'stop', {}, 'u3'),
    ]);
    expect(actions).toEqual(['x@0', 'x@0']);
    expect(runs[2]).toMatchObject({ x: 'cancelled cancelled_by_event' });
  });
});

it.each([
  [[409], 1, 'failed rejected'],
  [[429, 409], 2, 'failed rejected'],
  [[502, 409, 409, 200], 4, 'completed'],
  [[504, 409, 200], 3, 'completed'],
])('tries again after 409 only while an earlier attempt may be under way: %j', (answers, attempts, status) => {
  const { actions, runs } = play({ steps: [hook('a')] }, undefined, { responses: { a: answers } });
  expect([actions.length, runs[0].a]).toEqual([attempts, status]);
});

it('does not run early what follows a pause whose needs are unmet', () => {
  const steps = [log('a', { if: 'false' }), { ...pause('p', 10), needs: ['a'] }, log('b')];
  expect(play({ steps }).runs).toMatchObject([{ p: 'skipped dependency_unmet', b: 'skipped dependency_unmet' }]);
});

it('cancels an attempt that a throttle holds, with the steps after it', () => {
  const steps = [hook('x', { throttle: { limit: 1, per: '1 hour' } }), log('next')];
  const timeline = [
    event(0),
    event(1, 'go', {}, 'u2'),
    event(2, 'go', {}, 'u3'),
    { at: at(5), cancel: { workflow: 'w', subject: 'u2' } },
  ];
  const { actions, runs } = play({ steps }, timeline);
  expect(actions).toEqual(['x@0', 'next@0', 'x@60', 'next@60']);
  expect(runs[1]).toEqual({ run: 'cancelled', x: 'cancelled cancelled', next: 'cancelled cancelled' });
});
