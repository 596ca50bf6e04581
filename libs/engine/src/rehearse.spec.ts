import { expect, it } from '@jest/globals';
import { checkWorkflow } from '@morrow/workflow';
import { decide } from './decide.js';
import { VirtualCatalog } from './simulator/virtual-catalog.js';
import { route } from './start/route.js';
import { Draft } from './state/draft.js';
import { MemoryStore } from './state/memory.store.js';

const START = Date.parse('2027-06-07T10:00:00Z');
const workspace = 'default';
const delay = '1 hour';
const http = { url: 'https://api.example/', body: { at: '{{ now }}', n: '{{ event.data.n }}', v: '{{ vars.v }}' } };

/** A run that has reached its first wait, and that wait's rehearsal if there is one. */
function waiting(steps: object[], more = {}) {
  const checked = checkWorkflow({ name: 'w', trigger: { event: 'go' }, steps, ...more }, {});
  if (!checked.ok) throw new Error(JSON.stringify(checked.errors));
  const catalog = new VirtualCatalog({}, { v: 7 });
  catalog.publish(checked.document, START);
  const store = new MemoryStore((name, version) => catalog.version(name, version));
  const environment = { newId: () => 'run', sequence: () => 0, retentionMs: 1 };
  function draftOf(input, now: number, performed?: object) {
    const draft = new Draft(Object.assign(Object.create(store), { performed: () => performed }));
    return { draft, answer: decide(draft, catalog.workspace, { workspace, ...input }, now, environment) };
  }
  const event = { id: 'e', source: 's', type: 'go', subject: 'u', time: '', data: '{"n":1}' };
  const started = draftOf({ kind: 'trigger', trigger: route(catalog.workspace, event, START, 0) }, START).draft;
  store.commit(started);
  const { id, generation, dueAt } = [...started.armed.values()].find(({ wait }) => wait);
  const timer = { workspace, id, generation, dueAt };
  const soon = draftOf({ kind: 'soon', timer }, dueAt - 5000).draft;
  return { timer, draftOf, soon, rehearsal: soon.rehearsals.get('run') };
}

const changesOf = ({ runs, armed, disarmed, log }: Draft) =>
  JSON.parse(JSON.stringify([runs.get('run').run, [...armed.values()], [...disarmed.keys()], log]));

it.each([
  ['an action with a delay', [{ id: 'a', delay, if: 'event.data.n == 1', http }], {}],
  ['a later block', [{ id: 'l', later: { for: delay }, steps: [{ id: 'a', http }] }], {}],
  [
    'a pause, a line in the log and a call',
    [
      { id: 'p', delay },
      { id: 'l', log: 'x' },
      { id: 'a', http },
    ],
    {},
  ],
  ['an open window', [{ id: 'a', delay: { for: delay, window: { from: '09:00', to: '12:00' } }, http }], {}],
  ['a run with limits', [{ id: 'a', delay, notAfter: '2 hours', http }], { limits: { run: '1 day' } }],
])('changes nothing beforehand, and then exactly what the timer would have: %s', (_, steps, more) => {
  const { timer, draftOf, soon, rehearsal } = waiting(steps, more);
  expect([soon.runs.size, soon.armed.size, soon.disarmed.size, soon.attempts, soon.log]).toEqual([0, 0, 0, [], []]);
  const rung = draftOf({ kind: 'due', timer }, timer.dueAt).draft;
  expect([rehearsal.attempt]).toEqual(rung.attempts);
  const taken = { rehearsal: rehearsal.text, takenAt: timer.dueAt };
  const followed = draftOf({ kind: 'due', timer }, timer.dueAt + 3000, taken).draft;
  expect(followed.attempts).toEqual([]);
  expect(changesOf(followed)).toEqual(changesOf(rung));
});

it('counts lateness to the taking of the pass, and has the wait over from then on', () => {
  const { timer, draftOf, rehearsal } = waiting([{ id: 'a', delay, http }]);
  const taken = { rehearsal: rehearsal.text, takenAt: timer.dueAt + 12 };
  const cancel = { kind: 'operate', wait: timer.id, operation: { verb: 'cancel' } };
  const { draft, answer } = draftOf(cancel, timer.dueAt + 500, taken);
  expect(answer).toMatchObject({ code: 'too_late' });
  expect(draft.log).toMatchObject([{ run: { status: 'running' }, steps: [{ status: 'in_progress', latenessMs: 12 }] }]);
});

it.each([
  ['reads the subject', [{ id: 'a', delay, if: '!has(subject.gone)', http }], {}],
  ['listens for an event', [{ id: 'a', delay, http }], { cancelOn: [{ event: 'undo', match: 'subject' }] }],
  ['takes a lock', [{ id: 'a', delay, lock: 'k', http }], {}],
  ['leaves a queue', [{ id: 'a', delay: { for: delay, queue: true }, http }], {}],
  ['is throttled', [{ id: 'a', delay, throttle: { limit: 1, per: '1 second' }, http }], {}],
  [
    'sets an attribute',
    [
      { id: 's', delay, set: { a: 1 } },
      { id: 'a', http },
    ],
    {},
  ],
  ['starts a loop', [{ id: 'each', delay, loop: '[1]', steps: [{ id: 'a', http }] }], {}],
  [
    'makes two calls',
    [
      {
        id: 'b',
        delay,
        steps: [
          { id: 'a', http },
          { id: 'c', needs: [], http },
        ],
      },
    ],
    {},
  ],
  [
    'starts another wait',
    [
      {
        id: 'b',
        delay,
        steps: [
          { id: 'a', http },
          { id: 'p', needs: [], delay },
        ],
      },
    ],
    {},
  ],
  [
    'comes after a stop',
    [
      { id: 'l', later: { for: delay }, steps: [{ id: 'a', http }] },
      { id: 's', delay: '3599 s', stop: true },
    ],
    {},
  ],
  [
    'ends as its window shuts',
    [{ id: 'a', delay: { for: '3598 s', window: { from: '09:00', to: '11:00' } }, http }],
    {},
  ],
  ['calls nothing', [{ id: 'a', delay, log: 'x' }], {}],
  ['ends the run', [{ id: 'a', delay, if: 'now < timestamp("2027-06-07T10:30:00Z")', http }], {}],
])('leaves to its timer a wait that %s', (_, steps, more) => {
  expect(waiting(steps, more).rehearsal).toBeUndefined();
});
