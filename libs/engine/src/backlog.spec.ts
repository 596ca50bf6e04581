import { describe, expect, it } from '@jest/globals';
import { behindBacklog } from './backlog.fixture.js';
import { runToText } from './state/run-text.js';

const say = (more = {}) => ({ id: 'say', log: 'sent', ...more });
const approval = { id: 'ask', waitFor: { event: 'approved', match: 'data.order', timeout: '1 hour' } };
const UPDATED = 'morrow.subject.updated';

/** Each leaves one run, of `u1`, a moment before `say`, and gives what ends its wait. */
const WAITS = {
  'its time': [[{ id: 'p', delay: '1 hour' }], (engine) => engine.pass(60)],
  'an event': [[approval], (engine) => engine.overtake('approved', { order: 1 }, 'desk')],
  'the time-out of a waitFor': [[approval], (engine) => engine.pass(61)],
  'Run now': [
    [{ id: 'p', delay: '1 day' }],
    (engine) => engine.apply({ kind: 'operate', wait: engine.waitOf('p'), operation: { verb: 'run-now' } }),
  ],
  'its slot in a queue': [[{ id: 'p', delay: { for: '1 hour', queue: 'q' } }], (engine) => engine.pass(60)],
  'a lock that comes free': [
    [{ id: 'p', lock: 'door', steps: [{ id: 'in', set: { in: 1 } }] }],
    (engine) => engine.pass(60),
  ],
};

const others = [
  {
    name: 'holder',
    trigger: { event: 'hold' },
    steps: [{ id: 'l', lock: 'door', steps: [{ id: 'p2', delay: '1 hour' }] }],
  },
  { name: 'leave', trigger: { event: 'unsubscribed' }, steps: [{ id: 's', set: { off: true } }] },
];

describe.each(Object.entries(WAITS))('a wait that is ended by %s', (_, [steps, end]) => {
  function played(more: object, last: object, earlier?: [string, object]) {
    const engine = behindBacklog([...others, { steps: [...steps, last], ...more }]);
    engine.overtake('hold');
    engine.overtake('go', { order: 1 });
    if (earlier) engine.accept(...earlier);
    end(engine);
    engine.catchUp();
    return engine.said();
  }
  const cancelOn = [{ event: 'refunded', match: 'data.order' }];
  const subscribed = say({ if: '!has(subject.off)' });

  it('goes on once intake has caught up', () => {
    expect([played({ cancelOn }, say()), played({}, subscribed)]).toEqual([['sent'], ['sent']]);
  });

  it('yields to an earlier event in the backlog', () => {
    expect(played({ cancelOn }, say(), ['refunded', { order: 1 }])).toEqual([]);
    expect(played({}, subscribed, [UPDATED, { off: true }])).toEqual([]);
    expect(played({}, subscribed, ['unsubscribed', {}])).toEqual([]);
    expect(played({}, say({ log: '{{ subject.mail }}' }), [UPDATED, { mail: 'new' }])).toEqual(['new']);
  });
});

it('does not wait for intake in a run that no event can change', () => {
  const engine = behindBacklog([{ steps: [say({ delay: '1 hour', log: '{{ subject.id }}' })] }]);
  engine.overtake('go');
  engine.pass(60);
  expect(engine.said()).toEqual(['u1']);
});

it('holds back a wait that was stored as one that does not listen', () => {
  const engine = behindBacklog([{ steps: [say({ delay: '1 hour', if: '!has(subject.off)' })] }]);
  engine.overtake('go');
  for (const stored of engine.store.runs.values()) {
    delete stored.run.root.steps[0].timers.wait.listens;
    stored.text = runToText(stored.run);
  }
  for (const timer of engine.timers.values()) timer.listens = false;
  engine.accept(UPDATED, { off: true });
  engine.pass(60);
  engine.catchUp();
  expect([engine.said(), engine.store.runs.size]).toEqual([[], 0]);
});

it('is too late for any other operation once Run now has been answered', () => {
  const engine = behindBacklog([{ steps: [say({ delay: '1 day', if: '!has(subject.off)' })] }]);
  engine.overtake('go');
  const wait = engine.waitOf('say');
  const codes = ['run-now', 'cancel'].map((verb) => engine.apply({ kind: 'operate', wait, operation: { verb } }).code);
  expect([codes, engine.waitOf('say')]).toEqual([[undefined, 'too_late'], undefined]);
  engine.catchUp();
  expect(engine.said()).toEqual(['sent']);
});

describe('a waitFor', () => {
  const tell = say({ log: "{{ steps.ask.output.event.data.by | default: 'nobody' }}" });

  it.each([
    ['while it listens', []],
    ['before it began', [{ id: 'first', waitFor: { event: 'never', match: 'subject', timeout: '1 minute' } }]],
  ])('takes the first event that was accepted %s, whichever is read first', (_, before) => {
    const engine = behindBacklog([{ steps: [...before, approval, tell] }]);
    engine.overtake('go', { order: 1 });
    engine.accept('approved', { order: 1, by: 'ana' }, 'ana');
    engine.overtake('approved', { order: 1, by: 'bo' }, 'bo');
    engine.pass(1);
    engine.catchUp();
    expect(engine.said()).toEqual(['ana']);
  });

  it('lets an earlier refund go before an approval that was there when it began', () => {
    const engine = behindBacklog([{ cancelOn: [{ event: 'refunded', match: 'data.order' }], steps: [approval, tell] }]);
    const start = engine.accept('go', { order: 1 });
    engine.accept('refunded', { order: 1 }, 'bank');
    engine.overtake('approved', { order: 1, by: 'bo' }, 'bo');
    engine.apply({ kind: 'trigger', trigger: start });
    expect([engine.said(), engine.store.runs.size]).toEqual([[], 1]);
  });

  it('is ended by an event that was accepted before Run now', () => {
    const engine = behindBacklog([{ steps: [approval, tell] }]);
    engine.overtake('go', { order: 1 });
    engine.accept('approved', { order: 1, by: 'ana' });
    engine.apply({ kind: 'operate', wait: engine.waitOf('ask'), operation: { verb: 'run-now' } });
    engine.catchUp();
    expect(engine.said()).toEqual(['ana']);
  });

  it('does not time out while an event is still on its way through several pages of runs', () => {
    const engine = behindBacklog([{ steps: [approval, tell] }]);
    for (let run = 0; run < 450; run++) engine.overtake('go', { order: 1 });
    engine.accept('approved', { order: 1, by: 'ana' });
    engine.pass(61);
    engine.catchUp();
    expect(engine.said()).toEqual(Array(450).fill('ana'));
  });
});

describe('a tick', () => {
  const trigger = { schedule: { every: 'hour' } };

  it('leaves out a subject who unsubscribed before it', () => {
    const engine = behindBacklog([{ trigger, forEach: 'subject.on', steps: [say({ log: '{{ subject.id }}' })] }]);
    for (const subject of ['u1', 'u2']) engine.overtake(UPDATED, { on: true }, subject);
    engine.accept(UPDATED, { on: false });
    engine.pass(60);
    engine.catchUp();
    expect(engine.said()).toEqual(['u2']);
  });

  it('is no overlap if an earlier event cancels the run before', () => {
    const cancelOn = [{ event: 'stop', match: { path: 'subject', equals: 'u1' } }];
    const engine = behindBacklog([{ trigger, cancelOn, steps: [say(), { id: 'p', delay: '9 days' }] }]);
    engine.pass(60);
    engine.catchUp();
    engine.accept('stop');
    engine.pass(60);
    engine.catchUp();
    expect(engine.said()).toEqual(['sent', 'sent']);
  });
});
