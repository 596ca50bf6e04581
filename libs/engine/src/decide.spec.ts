import { isDeepStrictEqual } from 'node:util';
import { expect, it } from '@jest/globals';
import { checkWorkflow } from '@morrow/workflow';
import fc from 'fast-check';
import { decide, type Input } from './decide.js';
import { randomWorkflow, type Dice } from './random-workflow.fixture.js';
import { storedStory } from './run/story/stored-story.js';
import { VirtualCatalog } from './simulator/virtual-catalog.js';
import { route } from './start/route.js';
import { ChangeSet } from './state/change-set.js';
import { MemoryStore } from './state/memory.store.js';
import { runFromText } from './state/run-text.js';

const START = Date.parse('2027-06-07T10:00:00Z');
const MINUTE = 60_000;
const workspace = 'default';

const plain = (value) => JSON.parse(JSON.stringify(value));
const byKey = (steps) => Object.fromEntries(steps.map((step) => [step.key, step]));

/** Plays a workflow over a network that delays every message by chance, and repeats some. */
function playUnreliably(roll: Dice) {
  const { document, soonest } = randomWorkflow(roll);
  const checked = checkWorkflow(document, {});
  if (!checked.ok) throw new Error(JSON.stringify(checked.errors));
  const catalog = new VirtualCatalog({}, {});
  catalog.publish(checked.document, START);
  const { stepsById } = catalog.version('w', 1);
  const store = new MemoryStore((name, version) => catalog.version(name, version));
  let [now, ids] = [START, 0];
  const environment = { newId: () => `run-${ids++}`, sequence: () => ids++, retentionMs: MINUTE, tellsAll: true };
  const pending: { at: number; deliver: () => void }[] = [];
  const timers = new Map();
  const runs = new Map();
  const [seen, withdrawn, answered, done, locked] = [new Set(), new Set(), new Map(), new Set(), new Set()];
  const cancelled = new Map<string, number>();
  // The same inputs go to a second store, whose runs keep their stories as the resolver's do.
  const keeping = new MemoryStore((name, version) => catalog.version(name, version));
  const told = new Map();
  let compared = 0;
  const lineage = (step) => (step ? [step, ...lineage(step.parent)] : []);

  function post(at: number, deliver: () => void) {
    for (let copies = roll(4) === 0 ? 2 : 1; copies > 0; copies--) {
      pending.push({ at: at + (roll(3) === 0 ? roll(20 * MINUTE) : 0), deliver });
    }
  }

  function began(run: string, key: string, number: number) {
    const [id, ...indexes] = key.split('.');
    expect(done.has(`${run}.${key}`) || done.has(`${run}.${key}#${number}`)).toBe(false);
    done.add(`${run}.${key}#${number}`);
    expect(now).toBeGreaterThanOrEqual(runs.get(run).startedAt + soonest.get(id) * MINUTE);
    expect(cancelled.get(run) ?? Infinity).toBeGreaterThanOrEqual(now);
    for (const around of lineage(stepsById.get(id))) {
      const depth = lineage(around.parent).filter(({ kind }) => kind === 'loop' || kind === 'repeat').length;
      expect(cancelled.has([run, around.id, ...indexes.slice(0, depth)].join('.'))).toBe(false);
    }
  }

  function execute({ run, step, number }) {
    const id = `${run}.${step}#${number}`;
    if (!answered.has(id)) {
      const withheld = withdrawn.has(`${run}.${step}`);
      const status = [200, 200, 200, 500, 400][roll(5)];
      if (!withheld) began(run, step, number);
      if (!withheld && status === 200) done.add(`${run}.${step}`);
      const outcome = withheld
        ? { kind: 'withheld', code: 'withdrawn' }
        : { kind: 'answered', status, headers: {}, body: '' };
      answered.set(id, { workspace, run, step, number, beganAt: now, endedAt: now, outcome });
    }
    post(now, () => apply({ kind: 'result', workspace, result: answered.get(id) }));
  }

  function expectSameStory(input: Input, idsBefore: number, entries) {
    const changeSet = new ChangeSet(keeping);
    ids = idsBefore;
    decide(changeSet, catalog.workspace, input, now, { ...environment, tellsAll: undefined });
    keeping.commit(changeSet);
    for (const { run, steps, attempts } of entries) {
      const before = told.get(run.id) ?? { steps: {}, attempts: [] };
      const all = { ...before.steps, ...byKey(steps) };
      told.set(run.id, { run, steps: all, attempts: [...before.attempts, ...attempts] });
    }
    for (const id of new Set(entries.map(({ run }) => run.id))) {
      const { text, runStart } = keeping.runs.get(id) ?? {};
      const stored = text && { run: runFromText(id, text), runStart, eventId: runStart.event.id };
      const story = stored
        ? storedStory(catalog.workspace, stored, catalog.version('w', 1))
        : changeSet.log.findLast(({ run }) => run.id === id);
      if (stored?.run.spilled || story.spilled) continue;
      const { run, steps, attempts } = story;
      expect(isDeepStrictEqual(plain({ run, steps: byKey(steps), attempts }), plain(told.get(id)))).toBe(true);
      compared += 1;
    }
  }

  function apply(input: Input) {
    const [changeSet, idsBefore] = [new ChangeSet(store), ids];
    const answer = decide(changeSet, catalog.workspace, input, now, environment);
    store.commit(changeSet);
    expectSameStory(input, idsBefore, changeSet.log);
    for (const { id, generation } of changeSet.disarmed.values())
      if (timers.get(id)?.generation === generation) timers.delete(id);
    for (const timer of changeSet.armed.values()) {
      timers.set(timer.id, timer);
      post(Math.max(now, timer.dueAt), () => apply({ kind: 'due', workspace, timer, caughtUpTo: now }));
    }
    for (const { run, step } of changeSet.withdrawals) withdrawn.add(`${run}.${step}`);
    for (const { run, steps, attempts } of changeSet.log) {
      if (runs.get(run.id)?.endedAt) expect(run).toMatchObject({ status: runs.get(run.id).status });
      runs.set(run.id, {
        ...run,
        steps: { ...runs.get(run.id)?.steps, ...Object.fromEntries(steps.map((step) => [step.key, step.status])) },
      });
      for (const { step, action } of attempts) if (action.request.kind !== 'http') began(run.id, step, 1);
      if (run.endedAt && !cancelled.has(run.id)) cancelled.set(run.id, now);
      for (const { id, key, startedAt, endedAt } of steps.filter(({ id }) => stepsById.get(id).lock)) {
        if (startedAt && !endedAt) locked.add(`${run.id} ${id} ${key}`);
        else locked.delete(`${run.id} ${id} ${key}`);
      }
    }
    expect(locked.size).toBeLessThanOrEqual(1);
    for (const attempt of changeSet.attempts) post(now, () => execute(attempt));
    return answer;
  }

  function operate() {
    const waits = [...timers.values()].filter(({ wait }) => wait);
    const wait = waits[roll(waits.length + 1)]?.id;
    if (!wait) return;
    expect(apply({ kind: 'operate', workspace, wait, operation: { verb: 'cancel' } })).toEqual({ ok: true });
    expect(apply({ kind: 'operate', workspace, wait, operation: { verb: 'run-now' } })).toMatchObject({
      code: 'too_late',
    });
    cancelled.set(wait.split('~')[0], now);
  }

  for (let n = 0; n < 12; n++) {
    const at = START + roll(90 * MINUTE);
    const type = ['go', 'go', 'go', 'undo', 'reply', 'morrow.subject.updated'][roll(6)];
    const data = JSON.stringify({ on: true, due: new Date(at + roll(60 * MINUTE)).toISOString() });
    const trigger = route(
      catalog.workspace,
      { id: `e${n}`, source: 's', type, subject: `u${roll(2)}`, time: '', data },
      at,
      n,
    );
    if (trigger) post(at, () => seen.has(n) || (seen.add(n) && apply({ kind: 'trigger', workspace, trigger })));
    if (roll(3) === 0) pending.push({ at, deliver: operate });
  }
  for (let deliveries = 0; pending.length > 0; deliveries++) {
    expect(deliveries).toBeLessThan(50_000);
    const next = pending.reduce((first, { at }, index) => (at < pending[first].at ? index : first), 0);
    const [{ at, deliver }] = pending.splice(next, 1);
    now = Math.max(now, at);
    deliver();
  }
  return { runs: [...runs.values()], store, timers, began: done.size, compared };
}

it('ends every run, and runs no action twice, early, after a cancel or inside a held lock, however messages come, and tells one story', () => {
  let [began, compared] = [0, 0];
  fc.assert(
    fc.property(fc.noShrink(fc.noBias(fc.infiniteStream(fc.nat(), { history: false }))), (numbers) => {
      const played = playUnreliably((bound) => numbers.next().value % bound);
      began += played.began;
      compared += played.compared;
      const open = played.runs.flatMap((run) => [run.status, ...Object.values(run.steps)]);
      expect(open.filter((status) => /^(running|waiting|pending|delayed|in_progress)$/.test(status))).toEqual([]);
      // Nothing is left behind but what is meant to outlive runs.
      expect([...played.store.runs.keys(), ...played.timers.keys()]).toEqual([]);
      const failed = played.runs.filter(({ status }) => status === 'completed_with_errors').map(({ id }) => id);
      const left = [...played.store.collections]
        .filter(([name]) => !/^(subjects|lines|heard|caps|joined)\b/.test(name) && !failed.includes(name.split('/')[1]))
        .flatMap(([, { values }]) => [...values.keys()]);
      expect(left.filter((key) => !failed.includes(key.slice(1)))).toEqual([]);
    }),
    { seed: 20270607, numRuns: 600 },
  );
  expect(began).toBeGreaterThan(1000);
  expect(compared).toBeGreaterThan(1000);
});
