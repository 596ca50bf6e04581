import { describe, expect, it } from '@jest/globals';
import { stringifyJson } from '@morrow/json';
import { at, event, hook, log, pause, play, subject } from '../../simulator/play.fixture.js';

describe('order', () => {
  it('lets the steps after a filter go on while a later block inside it waits', () => {
    const inner = { id: 'q', later: { for: '1 hour' }, steps: [log('a')] };
    expect(play({ steps: [{ id: 'filter', steps: [inner] }, log('b')] }).actions).toEqual(['b@0', 'a@60']);
  });

  it('fails a block with its step, and goes on only with onError: continue', () => {
    const steps = (more) => [{ id: 'block', steps: [hook('x'), log('a')], ...more }, log('b')];
    const responses = { x: [400] };
    expect(play({ steps: steps({}) }, undefined, { responses }).runs).toEqual([
      {
        run: 'completed_with_errors',
        block: 'failed rejected',
        x: 'failed rejected',
        a: 'skipped dependency_failed',
        b: 'skipped dependency_failed',
      },
    ]);
    const continued = play({ steps: steps({ onError: 'continue' }) }, undefined, { responses });
    expect(continued.runs).toMatchObject([{ run: 'completed_with_errors', b: 'completed' }]);
  });

  it('keeps a failure inside its later block or loop item', () => {
    const steps = [
      { id: 'q', later: {}, steps: [hook('x')] },
      { id: 'each', loop: '[1, 2]', steps: [hook('y'), log('a')] },
      pause('p', 5),
      log('b'),
    ];
    expect(play({ steps }, undefined, { responses: { x: [400], y: [400] } }).runs).toMatchObject([
      {
        q: 'completed_with_errors rejected',
        each: 'completed_with_errors',
        'a#0': 'skipped dependency_failed',
        'a#1': 'completed',
        b: 'completed',
      },
    ]);
  });

  it('never runs what a refused delay holds, even with onError: continue', () => {
    const steps = [
      { id: 'p', delay: { until: '{{ event.data.due }}' }, onError: 'continue' },
      log('a'),
      log('b', { needs: [] }),
    ];
    expect(play({ steps }).runs).toMatchObject([{ p: 'failed missing_value', a: 'skipped not_run', b: 'completed' }]);
  });

  it('lets a step need one that is written after it', () => {
    expect(
      play({ steps: [log('a', { needs: ['b'] }), log('b', { needs: [], delay: { for: '5 min' } })] }).actions,
    ).toEqual(['b@5', 'a@5']);
  });

  it('stops waits and other items from inside a loop', () => {
    const stop = { id: 's', stop: true, if: 'item == 1', delay: { for: '{{ item }} minutes' } };
    const steps = [
      { id: 'q', later: { for: '1 day' }, steps: [log('a')] },
      { id: 'each', loop: '[1, 2]', steps: [stop, pause('p', 9), log('b')] },
    ];
    const { actions, runs } = play({ steps });
    expect(actions).toEqual([]);
    expect(runs).toMatchObject([
      { run: 'completed stopped', a: 'skipped stopped', 's#0': 'completed', 'b#1': 'skipped stopped' },
    ]);
  });

  it("shows each item its own steps' outputs, through nested loops", () => {
    const say = { id: 'say', log: '{{ steps.top.output.body.n }} {{ steps.get.output.body.n }} {{ item }}' };
    const steps = [
      hook('top'),
      {
        id: 'outer',
        loop: "[['a'], ['b', 'c']]",
        steps: [hook('get'), { id: 'inner', loop: 'item', steps: [pause('p', 1), say] }],
      },
    ];
    const answer = (n) => ({ status: 200, body: { n } });
    const { requests } = play({ steps }, undefined, { responses: { top: [answer(0)], get: [answer(1), answer(2)] } });
    expect(requests.slice(3)).toEqual(['0 1 a', '0 2 b', '0 2 c']);
  });

  it('starts a long loop in pages, with every wait counted from its start', () => {
    const items = [...Array(1200).keys()];
    const steps = [
      { id: 'each', loop: 'event.data.items', steps: [{ id: 'a', delay: { for: '1 min' }, log: '{{ item }}' }] },
      log('end'),
    ];
    const { actions, requests } = play({ steps }, [event(0, 'go', { items })]);
    expect(requests).toEqual([...items.map(String), 'end']);
    expect(new Set(actions)).toEqual(new Set(['a@1', 'end@1']));
  });
});

describe('waits', () => {
  it('counts from acceptance, whatever the backlog', () => {
    const timeline = [{ at: at(-1), outage: '31 minutes' }, event(0)];
    expect(play({ steps: [log('off', { if: 'false' }), pause('p', 60), log('a')] }, timeline).actions).toEqual([
      'a@60',
    ]);
  });

  it('keeps to its window when it ends late', () => {
    const steps = [pause('p', 60, { window: { from: '09:00', to: '17:00' } }), log('a')];
    expect(play({ steps }, [event(0), { at: at(1), outage: '10 hours' }]).actions).toEqual([`a@${23 * 60}`]);
  });

  it('does not count an unchanged until as past when it is read again', () => {
    const steps = [{ id: 'p', delay: { until: '{{ subject.due }}', ifPast: 'skip' } }, log('a')];
    const timeline = [
      subject(0, { due: at(60) }),
      event(0),
      { at: at(1), outage: '119 minutes' },
      subject(90, { due: at(60), other: 1 }),
    ];
    expect(play({ steps }, timeline).actions).toEqual(['a@120']);
  });

  it('cancels what a bare delay holds, but only its own action for a delayed one', () => {
    const cancel = { at: at(1), cancel: { workflow: 'w', step: 'p' } };
    expect(play({ steps: [pause('p', 5), log('a')] }, [event(0), cancel]).runs).toEqual([
      { run: 'cancelled', p: 'cancelled cancelled', a: 'cancelled cancelled' },
    ]);
    expect(play({ steps: [log('p', { delay: { for: '5 min' } }), log('a')] }, [event(0), cancel]).actions).toEqual([
      'a@1',
    ]);
  });

  it('still checks the condition on Run now', () => {
    const steps = [log('a', { if: 'subject.on', delay: { for: '1 day' } })];
    const timeline = [
      subject(0, { on: true }),
      event(0),
      subject(1, { on: false }),
      { at: at(2), runNow: { workflow: 'w', step: 'a' } },
    ];
    expect(play({ steps }, timeline).runs).toMatchObject([{ a: 'skipped run_now condition_unmet' }]);
  });

  it('skips a step that waits inside a block that was switched off', () => {
    const steps = [{ id: 'block', steps: [log('a', { delay: { for: '5 min' } })] }, log('b')];
    expect(play({ steps }, [event(0), { at: at(1), disable: { workflow: 'w', step: 'block' } }]).actions).toEqual([
      'b@5',
    ]);
  });
});

describe('notAfter', () => {
  it('skips what is left of a block at that instant, and goes on after it', () => {
    const steps = [
      { id: 'block', notAfter: at(30), steps: [log('a'), log('b', { delay: { for: '1 hour' } }), log('c')] },
      log('d'),
    ];
    const { actions, runs } = play({ steps });
    expect(actions).toEqual(['a@0', 'd@30']);
    expect(runs).toMatchObject([{ run: 'completed', b: 'skipped expired', c: 'skipped expired' }]);
  });

  it('lets a step begin at the very instant', () => {
    expect(play({ steps: [log('a', { delay: { for: '30 min' }, notAfter: at(30) })] }).actions).toEqual(['a@30']);
  });

  it('ends retries', () => {
    const steps = [hook('x', { notAfter: at(5), retry: { attempts: 9, backoff: '2 min', factor: 1, jitter: false } })];
    const { actions, runs } = play({ steps }, undefined, { responses: { x: Array(9).fill(500) } });
    expect(actions).toEqual(['x@0', 'x@2', 'x@4']);
    expect(runs).toMatchObject([{ x: 'skipped expired' }]);
  });

  it('moves with the subject', () => {
    const steps = [log('a', { delay: { for: '1 hour' }, notAfter: '{{ subject.visit }}' })];
    expect(play({ steps }, [subject(0, { visit: at(30) }), event(0), subject(10, { visit: at(90) })]).actions).toEqual([
      'a@60',
    ]);
    expect(play({ steps }, [subject(0, { visit: at(90) }), event(0), subject(10, { visit: at(30) })]).actions).toEqual(
      [],
    );
  });
});

describe('retries', () => {
  const retry = { attempts: 3, backoff: '1 min', factor: 2, jitter: false };

  it('waits as long as its backoff says, also past a year', () => {
    const steps = [hook('x', { retry: { attempts: 2, backoff: '400 days', jitter: false } })];
    const { actions } = play({ steps }, undefined, { responses: { x: [500] }, end: at(600_000) });
    expect(actions).toEqual(['x@0', 'x@576000']);
  });

  it('obeys a longer Retry-After, sends the same body, and gives up when out of attempts', () => {
    const steps = [{ id: 'x', retry, http: { url: 'https://api.example/x', body: { plan: '{{ subject.plan }}' } } }];
    const responses = { x: [{ status: 429, headers: { 'Retry-After': '600' } }, 408, 503] };
    const { actions, requests, runs } = play(
      { steps },
      [subject(0, { plan: 'a' }), event(0), subject(1, { plan: 'b' })],
      { responses },
    );
    expect(actions).toEqual(['x@0', 'x@10', 'x@12']);
    expect(requests).toMatchObject(Array(3).fill({ body: { plan: 'a' } }));
    expect(runs).toMatchObject([{ x: 'failed exhausted' }]);
  });

  it('makes eight attempts over about a day by default', () => {
    const { actions } = play({ steps: [hook('x')] }, undefined, { responses: { x: Array(9).fill(500) } });
    expect(actions).toHaveLength(8);
    expect(Number(actions[7].slice(2)) / 60 / 24).toBeCloseTo(1, 0);
  });

  it('gives the output of a failed call', () => {
    const steps = [
      hook('x', { onError: 'continue' }),
      { id: 'a', log: '{{ steps.x.status }} {{ steps.x.output.body.why }}' },
    ];
    expect(play({ steps }, undefined, { responses: { x: [{ status: 400, body: { why: 'no' } }] } }).requests[1]).toBe(
      'failed no',
    );
  });
});

it('shows the loop items that a stop kept from starting as skipped', () => {
  const loop = { id: 'each', loop: '[1, 2, 3]', steps: [{ id: 'end', if: 'item == 2', stop: true }, log('a')] };
  expect(play({ steps: [loop] }).runs).toMatchObject([
    { run: 'completed stopped', 'a#0': 'completed', 'a#1': 'skipped stopped', 'a#2': 'skipped stopped' },
  ]);
});

it('shows header names as they were written', () => {
  const http = {
    url: 'https://api.example/x',
    headers: { 'X-Order': '7', 'Content-Type': 'application/json' },
    body: { a: 1 },
  };
  const [request] = JSON.parse(stringifyJson(play({ steps: [{ id: 'x', http }] }).requests));
  expect(request).toEqual({ ...http, method: 'POST' });
});

it('follows a new date that is behind its trigger in the backlog, though the old one has passed', () => {
  const steps = [log('a', { delay: { until: '{{ subject.visit }}' } })];
  const moved = event(2, 'morrow.subject.updated', { visit: at(100) });
  const timeline = [subject(-1, { visit: at(5) }), { at: at(0), outage: '1 hour' }, event(1), moved];
  expect(play({ steps }, timeline).actions).toEqual(['a@100']);
});
