import { describe, expect, it } from '@jest/globals';
import { at, event, log, pause, play, subject } from '../simulator/play.fixture.js';
import { simulate } from '../simulator/simulate.js';

const steps = [log('a')];

describe('triggers', () => {
  it('starts one run for an event that meets several parts of any', () => {
    const trigger = { any: [{ event: 'go' }, { event: 'go', if: 'true' }, { event: 'other' }] };
    expect(play({ trigger, steps }, [event(0), event(1, 'other')]).actions).toEqual(['a@0', 'a@1']);
  });

  it('starts all afresh after it fires, and forgets what is older than within', () => {
    const trigger = { all: [{ event: 'go' }, { event: 'paid' }], within: '10 minutes' };
    const timeline = [event(0), event(10, 'paid'), event(11), event(22, 'paid'), event(23)];
    expect(play({ trigger, steps }, timeline).actions).toEqual(['a@10', 'a@23']);
  });

  it('makes a failed run of a condition that cannot be evaluated', () => {
    expect(play({ trigger: { event: 'go', if: 'event.data.total > 1' }, steps }).runs).toEqual([
      { run: 'completed_with_errors bad_condition', a: 'skipped not_run bad_condition' },
    ]);
  });

  it('drops a run whose overlap key is taken by a run of any version', () => {
    const workflow = { overlap: { policy: 'skip', key: '{{ subject.id }}' }, steps: [log('a'), pause('p', 10)] };
    const publish = { at: at(1), publish: { name: 'w', trigger: { event: 'go' }, ...workflow, steps: [log('b')] } };
    expect(play(workflow, [event(0), publish, event(2), event(3, 'go', {}, 'u2'), event(11)]).actions).toEqual([
      'a@0',
      'b@3',
      'b@11',
    ]);
  });

  it('ends a chain of emitted events at 20, and an error in the timer raises no more', () => {
    const workflows = [
      { name: 'w', trigger: { event: 'go' }, steps: [{ id: 'e', emit: { type: 'go' } }] },
      {
        name: 'alarm',
        trigger: { event: 'morrow.run.errored' },
        steps: [{ id: 'bad', log: '{{ event.data.nothing }}' }],
      },
    ];
    const { actions, runs } = play({}, undefined, { workflows });
    expect(actions).toHaveLength(20);
    expect(runs.slice(20)).toMatchObject([{ e: 'failed too_deep' }, { bad: 'failed missing_value' }]);
  });

  it('shows a test run what it set, and leaves the subject alone', () => {
    const workflow = {
      steps: [
        { id: 'before', log: '{{ subject.n }}' },
        { id: 's', set: { n: 2 } },
        { id: 'after', log: '{{ subject.n }}' },
      ],
    };
    const { requests } = play(workflow, [subject(0, { n: 1 }), { ...event(0), test: true }, event(1)]);
    expect(requests).toEqual(['1', { n: 2 }, '2', '1', { n: 2 }, '2']);
  });
});

describe('schedules', () => {
  const hourly = (more = {}) => ({ trigger: { schedule: { every: 'hour', at: ':30', ...more } }, steps });
  const span = { start: at(0), end: at(180) };

  it('starts a late tick within its grace, counting waits from the tick', () => {
    const workflow = { ...hourly({ grace: '10 minutes' }), steps: [pause('p', 20), log('a')] };
    const outages = [
      { at: at(29), outage: '11 minutes' },
      { at: at(89), outage: '12 minutes' },
    ];
    expect(play(workflow, outages, span).actions).toEqual(['a@50', 'a@170']);
  });

  it('keeps the pending tick on Run now, and drops it alone on cancel', () => {
    const timeline = [
      { at: at(5), runNow: { workflow: 'w' } },
      { at: at(40), cancel: { workflow: 'w' } },
    ];
    expect(play(hourly(), timeline, span).actions).toEqual(['a@5', 'a@30', 'a@150']);
  });

  it('pages through subjects, with overlap judged for each, and reports a faulty forEach once', () => {
    const readers = Array.from({ length: 450 }, (_, n) =>
      subject(0, n < 2 ? {} : { minutes: n === 2 ? 70 : 1 }, `u${n}`),
    );
    const workflow = {
      ...hourly(),
      forEach: 'subject.minutes > 0',
      steps: [log('a'), { id: 'p', delay: { for: '{{ subject.minutes }} min' } }],
    };
    const { actions, runs } = play(workflow, readers, { start: at(0), end: at(100) });
    expect(['a@30', 'a@90'].map((tick) => actions.filter((action) => action === tick).length)).toEqual([448, 447]);
    expect(runs.filter(({ run }) => run.includes('bad_condition'))).toHaveLength(2);
  });
});

describe('a simulation', () => {
  it('is refused past its limit of steps', () => {
    const wide = Array.from({ length: 199 }, (_, n) => log(`s${n}`));
    const trigger = { schedule: { cron: '* * * * *' } };
    const workflows = [{ name: 'w', trigger, steps: [{ id: 'never', if: 'false', steps: wide }] }];
    expect(simulate({ start: at(0), end: at(1e6), workflows })).toMatchObject({
      errors: [{ message: expect.stringContaining('100000 steps') }],
    });
  });

  it('tells how it differs from what was expected', () => {
    const expected = {
      actions: [{ at: at(1), step: 'a' }],
      runs: [{ status: 'cancelled', steps: { a: 'skipped expired' } }],
    };
    expect(play({ steps }, undefined, { expect: expected }).simulation.differences).toEqual([
      'Missing action: {"at":"2027-06-07T10:01:00Z","step":"a"}',
      expect.stringContaining('Unexpected action: {"at":"2027-06-07T10:00:00Z"'),
      'runs[0].status: expected cancelled, got completed',
      'runs[0].steps.a: expected skipped expired, got completed',
    ]);
  });
});

it('forgets what a deleted subject had done towards an all trigger', () => {
  const trigger = { all: [{ event: 'x' }, { event: 'y' }] };
  const timeline = [event(0, 'x'), { at: at(1), delete: { subject: 'u1' } }, event(2, 'y'), event(3, 'x')];
  expect(play({ trigger, steps }, timeline).actions).toEqual(['a@3']);
});
