import { checkWorkflow } from '@morrow/workflow';
import { decide } from './decide.js';
import { VirtualCatalog } from './simulator/virtual-catalog.js';
import { route } from './start/route.js';
import { ChangeSet } from './state/change-set.js';
import { MemoryStore } from './state/memory.store.js';

const workspace = 'default';

/** The engine behind a backlog whose events are applied in any order, as those of several partitions are. */
export function behindBacklog(workflows: object[], start = '2027-06-07T10:00:00Z') {
  let [now, count] = [Date.parse(start), 0];
  const catalog = new VirtualCatalog({}, {});
  for (const workflow of workflows) {
    const checked = checkWorkflow({ name: 'w', trigger: { event: 'go' }, ...workflow }, {});
    if (!checked.ok) throw new Error(JSON.stringify(checked.errors));
    catalog.publish(checked.document, now);
  }
  const store = new MemoryStore((name, version) => catalog.version(name, version));
  const environment = { newId: () => `run-${count++}`, sequence: () => count++, retentionMs: 1, tellsAll: true };
  const timers = new Map();
  const backlog = new Set();
  const log = [];

  /** In one batch. */
  function apply(inputs: object[]) {
    const changeSet = new ChangeSet(store);
    const answers = inputs.map((input) =>
      decide(changeSet, catalog.workspace, { workspace, ...input }, now, environment),
    );
    store.commit(changeSet);
    for (const { id, generation } of changeSet.disarmed.values()) {
      if (timers.get(id)?.generation === generation) timers.delete(id);
    }
    for (const timer of changeSet.armed.values()) timers.set(timer.id, timer);
    log.push(...changeSet.log);
    return answers;
  }

  const due = (listening: boolean) =>
    [...timers.values()]
      .filter(({ dueAt, listens = false }) => dueAt <= now && listens === listening)
      .sort((a, b) => a.dueAt - b.dueAt || (a.id < b.id ? -1 : 1));

  function fireOthers() {
    while (due(false).length > 0) apply(due(false).map((timer) => ({ kind: 'due', timer })));
  }

  function read(trigger) {
    backlog.delete(trigger);
    apply([{ kind: 'trigger', trigger }]);
    fireOthers();
  }

  /** Leaves an event in the backlog. */
  function accept(type: string, data = {}, subject = 'u1', afterMs = 10) {
    const event = { id: `e${count}`, source: 's', type, subject, time: '', data: JSON.stringify(data) };
    const trigger = route(catalog.workspace, event, (now += afterMs), count++);
    backlog.add(trigger);
    return trigger;
  }

  for (const workflow of catalog.workspace.workflows.keys()) apply([{ kind: 'syncSchedule', workflow }]);
  return {
    catalog,
    store,
    timers,
    log,
    accept,
    read,
    /** Applies an event ahead of the backlog. */
    overtake: (type: string, data = {}, subject = 'u1') => read(accept(type, data, subject)),
    apply(input: object) {
      const [answer] = apply([input]);
      fireOthers();
      return answer;
    },
    pass(minutes: number) {
      now += minutes * 60_000;
      fireOthers();
    },
    /** Moves the clock, and fires what is then due in one batch. Gives how many timers that was. */
    tick(ms: number) {
      now += ms;
      return apply(due(false).map((timer) => ({ kind: 'due', timer }))).length;
    },
    catchUp() {
      for (const trigger of backlog) read(trigger);
      while (due(true).length > 0) {
        apply(due(true).map((timer) => ({ kind: 'due', timer, caughtUpTo: now })));
        fireOthers();
      }
    },
    waitOf: (step: string) => [...timers.values()].find(({ wait }) => wait?.step === step)?.id,
    /** The texts of the `log` actions so far. */
    said: () => log.flatMap(({ attempts }) => attempts.map(({ action }) => action.request.text)).filter(Boolean),
  };
}
