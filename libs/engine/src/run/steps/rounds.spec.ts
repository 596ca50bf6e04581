import { describe, expect, it } from '@jest/globals';
import { behindBacklog } from '../../backlog.fixture.js';
import { compare, recorded } from '../../simulator/backtest/backtest.fixture.js';
import { at, event, hook, log, pause, play, subject } from '../../simulator/play.fixture.js';

const DAY = 24 * 60;
const repeat = (how: object, steps: object[] = [log('a')], more = {}) => ({ id: 'r', repeat: how, steps, ...more });
const tell = { id: 'tell', log: '{{ steps.r.output.rounds }} {{ steps.r.output.met }}' };
const texts = ({ requests }) => requests.map((request) => request.url ?? request);
const waits = (verb: string, minutes: number, more = {}) => ({
  at: at(minutes),
  [verb]: { workflow: 'w', step: 'r', ...more },
});
const tenMinutes = { every: '10 minutes', times: 3 };

describe('every', () => {
  it('does not drift by what a round takes, and gives its count', () => {
    const played = play({ steps: [repeat(tenMinutes, [{ id: 'a', log: '{{ index }}' }, pause('p', 3)]), tell] });
    expect([played.actions, texts(played)]).toEqual([
      ['a@0', 'a@10', 'a@20', 'tell@23'],
      ['0', '1', '2', '3 false'],
    ]);
    expect(played.runs[0]).toMatchObject({ run: 'completed', r: 'completed times_reached', 'a#2': 'completed' });
  });

  it('keeps the day of the month, and the local time', () => {
    const timeline = [{ at: '2027-01-31T08:00:00Z', event: { type: 'go' } }];
    const workflow = { timezone: 'Europe/Berlin', steps: [repeat({ every: '1 month', times: 3 })] };
    const { actions } = play(workflow, timeline, { start: '2027-01-01T00:00:00Z' }).simulation;
    expect(actions.map((action) => action.at.slice(5, 13))).toEqual(['01-31T08', '02-28T08', '03-31T07']);
  });

  it('never overlaps, and makes up one round', () => {
    const slow = [log('a'), { id: 'b', if: 'index == 0', steps: [pause('p', 25)] }];
    expect(play({ steps: [repeat(tenMinutes, slow)] }).actions).toEqual(['a@0', 'a@25', 'a@30']);
    const outage = [event(0), { at: at(5), outage: '42 minutes' }];
    expect(play({ steps: [repeat(tenMinutes)] }, outage).actions).toEqual(['a@0', 'a@47', 'a@50']);
  });

  it('counts another interval from the last round', () => {
    const how = { every: '{{ index | plus: 1 }} minutes', times: 4 };
    expect(play({ steps: [repeat(how)] }).actions).toEqual(['a@0', 'a@1', 'a@3', 'a@6']);
  });
});

describe('a round', () => {
  it('reads its own answer of the round before, and never that of a step which it has skipped', () => {
    const page = {
      id: 'page',
      http: { url: "https://api.example/{{ steps.page.output.body.next | default: 'first' }}" },
    };
    const say = { id: 'say', log: "{{ steps.once.output.status | default: 'none' }}" };
    const responses = { page: [{ body: { next: 'second' } }, { body: {} }] };
    const how = { every: '1 minute', until: '!has(steps.page.output.body.next)' };
    const played = play({ steps: [repeat(how, [page, hook('once', { if: 'index == 0' }), say]), tell] }, undefined, {
      responses,
    });
    expect(texts(played).map((text) => text.split('/').at(-1))).toEqual([
      'first',
      'x',
      '200',
      'second',
      'none',
      '2 true',
    ]);
  });

  it('that fails ends the repeat and fails it, and a resume goes on from there', () => {
    const [workflow, more] = [{ steps: [repeat(tenMinutes, [hook('a')]), tell] }, { responses: { a: [200, 400] } }];
    expect(play(workflow, undefined, more).runs[0]).toMatchObject({
      r: 'failed rejected',
      tell: 'skipped dependency_failed',
    });
    const resumed = play(workflow, [event(0), { at: at(55), resume: { workflow: 'w' } }], more);
    expect([resumed.actions, resumed.runs[0].run]).toEqual([
      ['a@0', 'a@10', 'a@55', 'a@60', 'tell@60'],
      'completed resumed',
    ]);
  });

  it('that goes on after a failure leaves an unreadable until for the next, and no other does', () => {
    const how = { ...tenMinutes, until: 'steps.a.output.body.done' };
    const workflow = { steps: [repeat(how, [hook('a', { onError: 'continue' })])] };
    const ended = (...a: unknown[]) => play(workflow, undefined, { responses: { a } }).runs[0].r;
    expect(ended(400, { body: { done: true } })).toBe('completed_with_errors until_unread until_met');
    expect(ended({ body: { dome: true } })).toBe('failed bad_condition');
  });

  it('listens afresh for what the round before did not', () => {
    const wait = { id: 'w', waitFor: { event: 'part', match: { path: 'data.n', equals: '{{ index | modulo: 2 }}' } } };
    const timeline = [event(0), event(1, 'part', { n: 1 }), event(2, 'part', { n: 0 }), event(50, 'part', { n: 0 })];
    expect(play({ steps: [repeat(tenMinutes, [wait, log('a')])] }, timeline).actions).toEqual(['a@2', 'a@10', 'a@50']);
  });

  it('after which the repeat went on is not resumed', () => {
    const workflow = { steps: [repeat(tenMinutes, [hook('a', { onError: 'continue' })])] };
    const played = play(workflow, [event(0), { at: at(55), resume: { workflow: 'w' } }], { responses: { a: [400] } });
    expect([played.actions.length, played.runs[0].run]).toEqual([3, 'completed_with_errors']);
  });

  it('is skipped while its workflow is off, and the next goes on', () => {
    const how = { ...tenMinutes, until: 'steps.a.output.status == 404' };
    const timeline = [event(0), { at: at(5), disable: { workflow: 'w' } }, { at: at(15), enable: { workflow: 'w' } }];
    const played = play({ steps: [repeat(how, [hook('a')])] }, timeline);
    expect([played.actions, played.runs[0]['a#1']]).toEqual([['a@0', 'a@20'], 'skipped not_live']);
  });

  it('takes each event once, also those that came between rounds', () => {
    const wait = { id: 'w', waitFor: { event: 'paid', match: 'subject', timeout: '5 minutes' } };
    const say = { id: 'say', log: "{{ steps.w.output.event.data.n | default: 'none' }}" };
    const timeline = [event(0), event(1, 'paid', { n: 1 }), event(2, 'paid', { n: 2 }), event(25, 'paid', { n: 3 })];
    expect(texts(play({ steps: [repeat({ ...tenMinutes, times: 4 }, [wait, say])] }, timeline))).toEqual([
      '1',
      '2',
      'none',
      '3',
    ]);
  });

  it('nests with loops and other repeats', () => {
    const inner = {
      id: 'in',
      repeat: { every: '1 minute', times: 2 },
      steps: [{ id: 'a', log: '{{ item }}{{ index }}' }],
    };
    const played = play({
      steps: [repeat({ ...tenMinutes, times: 2 }, [{ id: 'l', loop: ['x', 'y'], steps: [inner] }])],
    });
    expect(texts(played).join()).toBe('x0,y0,x1,y1,x0,y0,x1,y1');
  });
});

describe('the wait between rounds', () => {
  const workflow = { steps: [repeat(tenMinutes), log('end')] };
  it.each([
    ['Run now takes the next round’s place', waits('runNow', 4), ['a@0', 'a@4', 'a@20', 'end@20']],
    ['so does a reschedule', waits('reschedule', 4, { until: at(7) }), ['a@0', 'a@7', 'a@20', 'end@20']],
    ['a cancel ends the repeat and what follows it', waits('cancel', 4), ['a@0']],
  ])('%s', (_, operation, actions) => expect(play(workflow, [event(0), operation]).actions).toEqual(actions));

  it('ends at the notAfter, with the count so far', () => {
    const played = play({ steps: [repeat({ every: '10 minutes' }, undefined, { notAfter: '15 minutes' }), tell] });
    expect([played.actions, texts(played).at(-1)]).toEqual([['a@0', 'a@10', 'tell@15'], '2 false']);
  });

  it.each([
    [false, ['a@0', 'a@10', 'b@10', 'a@13', 'b@13']],
    [true, ['a@0', 'a@6', 'b@6', 'a@9', 'b@9']],
  ])('follows a move, with retime %s', (retime, actions) => {
    const steps = [repeat({ every: '3 minutes', times: 3 }, [log('a'), log('b')])];
    const publish = { at: at(4), publish: { name: 'w', trigger: { event: 'go' }, steps } };
    const timeline = [event(0), publish, { at: at(5), migrate: { workflow: 'w', retime } }];
    expect(play({ steps: [repeat(tenMinutes)] }, timeline).actions).toEqual(actions);
  });

  it('is not waited for in a test, which plays one round', () => {
    const played = play({ steps: [repeat({ schedule: { every: 'day' } }), tell] }, [{ ...event(0), test: true }]);
    expect([played.actions, played.runs[0].r]).toEqual([
      ['a@0', 'tell@0'],
      'completed test_skipped_wait test_skipped_wait',
    ]);
  });
});

describe('a schedule', () => {
  const weekly = {
    every: 'week',
    on: '{{ subject.days }}',
    at: '10:00',
    ends: "{{ subject.ends | default: '2030-01-01' }}",
  };
  const days = (timeline: object[], times = 3) =>
    play({ steps: [repeat({ schedule: weekly, times }), log('end')] }, [
      subject(-1, { days: 'wed' }),
      event(0),
      ...timeline,
    ]).actions.map((action) => action.replace(/\d+/, (minutes) => String(Number(minutes) / DAY)));

  it('follows the subject, from its next tick on', () => {
    expect(days([subject(4 * DAY, { days: ['thu', 'sun'] })])).toEqual(['a@2', 'a@6', 'a@10', 'end@10']);
  });

  it('that changes during a round begins with its next tick too', () => {
    const steps = [
      repeat({ schedule: { every: 'day', at: '{{ subject.at }}' }, times: 2 }, [log('a'), pause('p', 120)]),
    ];
    const timeline = [subject(-1, { at: '10:10' }), event(0), subject(100, { at: '10:30' })];
    expect(play({ steps }, timeline).actions).toEqual(['a@10', `a@${DAY + 30}`]);
  });

  it('stays where it is while the subject cannot be read', () => {
    expect(days([subject(DAY / 2, {}), subject(DAY, { days: 'wed' })], 1)).toEqual(['a@2', 'end@2']);
  });

  it('ends the repeat once it has no further tick', () => {
    expect(days([subject(3 * DAY, { days: 'wed', ends: '2027-06-12' })])).toEqual(['a@2', 'end@3']);
    expect(days([subject(DAY, { days: 'wed', ends: '2027-06-01' })])).toEqual(['end@1']);
  });

  it.each([
    [{}, ['a@330', 'a@360']],
    [{ missed: 'skip', grace: '10 minutes' }, ['a@360', 'a@420']],
  ])('after an outage, with %j', (more, actions) => {
    const steps = [repeat({ schedule: { every: 'hour', ...more }, times: 2 })];
    expect(play({ steps }, [event(0), { at: at(30), outage: '5 hours' }]).actions).toEqual(actions);
  });
});

it('stores no more after a hundred rounds than after ten', () => {
  const wait = { id: 'w', waitFor: { event: 'ping', match: 'subject' } };
  const steps = [wait, { id: 'l', loop: [1, 2], steps: [{ id: 'a', log: '{{ steps.w.output.event.id }}' }] }];
  const engine = behindBacklog([{ steps: [repeat({ every: '1 hour' }, steps)] }]);
  engine.overtake('go');
  const sizeAfter = (rounds: number) => {
    for (let n = 0; n < rounds; n++) {
      engine.accept('ping');
      engine.pass(60);
      engine.catchUp();
    }
    const own = [...engine.store.collections].filter(([name]) => !name.startsWith('heard/'));
    return JSON.stringify([[...engine.store.runs.values()][0].text, own.map(([, { values }]) => [...values])]).length;
  };
  const [early, late] = [sizeAfter(10), sizeAfter(90)];
  expect(engine.said()).toHaveLength(200);
  expect(late / early).toBeLessThan(1.05);
});

it('is backtested to the end of the period if it has no end of its own', async () => {
  const [published, draft] = ['6 hours', '12 hours'].map((every) => ({ steps: [repeat({ every })] }));
  const { found, cutBy } = await compare(published, draft, [recorded(0)]);
  expect([cutBy, found]).toEqual([undefined, { 'moved a': 2, 'dropped a': 2 }]);
});
