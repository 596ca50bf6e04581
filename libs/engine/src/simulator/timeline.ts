import type { MorrowEvent } from '@morrow/contracts';
import { stringifyJson } from '@morrow/json';
import { formatInstant, type Instant } from '@morrow/time';
import type { WorkflowDocument } from '@morrow/workflow';
import type { Input } from '../decide.js';
import { endedAt, hasSameScope } from '../pause-request.js';
import type { Operation } from '../run/waits/operations.js';
import { route } from '../start/route.js';
import type { Run } from '../state/run.js';
import { addressOf, heldId } from '../state/timer.js';
import { Repeats } from './repeats.js';
import type { TimelineEntry } from './scenario.schema.js';
import type { World } from './world.js';

/** A timeline entry whose workflow and times have been read. */
export type Happening = TimelineEntry & { document?: WorkflowDocument; outageEndsAt?: Instant; pauseEndsAt?: Instant };

/** The resolver's share of a happening. During an outage it is put off, so what it touches is looked up only then. */
type Work = () => Input[];

function onEvent(
  world: World,
  repeats: Repeats,
  { at, test }: Happening,
  given: NonNullable<Happening['event']>,
): Work {
  const { catalog, environment } = world;
  const { name: workspace, workflows } = catalog.workspace;
  const sequence = environment.sequence();
  const { type, subject, id = `event-${sequence}`, source = 'simulation', time = formatInstant(at), data = {} } = given;
  const event: MorrowEvent = { id, source, type, subject, time, data: stringifyJson(data) };
  if (!test) {
    const trigger = route(catalog.workspace, event, at, sequence);
    return () => (trigger && !repeats.isRepeat(event, at) ? [{ kind: 'trigger', workspace, trigger }] : []);
  }
  const tests = [...workflows].flatMap(([name, { workflow }]): Input[] => {
    const { trigger } = workflow;
    if (trigger.kind === 'schedule' || !trigger.events.some((entry) => entry.event === type)) return [];
    const [run, document = ''] = [environment.newId(), catalog.textOf(name)];
    return [{ kind: 'test', workspace, command: { kind: 'test', workspace, at, run, document, event, send: true } }];
  });
  return () => tests;
}

/** These go first, or a holder that is cancelled would pass its lock to one that is about to be. */
const isAtLock = ({ id }: { id: string }): boolean => addressOf(id).slot === 'lock';

function onWaits(
  world: World,
  { workflow, step, subject }: NonNullable<Happening['cancel']>,
  operation: Operation,
): Work {
  return () => {
    const { name: workspace, workflows } = world.catalog.workspace;
    const { verb } = operation;
    const isScheduled = workflows.get(workflow)?.workflow.trigger.kind === 'schedule';
    if (isScheduled && step === undefined && subject === undefined && verb !== 'reschedule') {
      return [{ kind: 'operateSchedule', workspace, workflow, verb }];
    }
    const held = (verb === 'cancel' ? world.executor.held : []).map((attempt) => {
      const { subject } = world.store.runs.get(attempt.run)?.run ?? {};
      const wait = { workflow: attempt.workflow, step: attempt.step.split('.')[0], subject };
      return { id: heldId(attempt), dueAt: attempt.dueAt, wait };
    });
    return [...world.agenda.armed.values(), ...held]
      .filter(({ wait }) => wait?.workflow === workflow && wait.step === (step ?? wait.step))
      .filter(({ wait }) => subject === undefined || wait?.subject === subject)
      .sort((a, b) => Number(isAtLock(b)) - Number(isAtLock(a)) || a.dueAt - b.dueAt)
      .map(({ id }) => ({ kind: 'operate', workspace, wait: id, operation, isHeld: true }));
  };
}

function onDelete(world: World, target: NonNullable<Happening['delete']>, at: Instant): Work {
  const { name: workspace } = world.catalog.workspace;
  const cancel = (reason: string, applies: (run: Run) => boolean): Input[] =>
    [...world.store.runs.values()]
      .filter(({ run }) => run.startedAt <= at && applies(run))
      .map(({ run }) => ({ kind: 'cancelRun', workspace, run: run.id, reason }));
  if ('subject' in target) {
    const { subject } = target;
    return () => [
      { kind: 'removeSubject', workspace, subject },
      ...cancel('The subject was deleted.', (run) => run.subject === subject),
    ];
  }
  const { workflow } = target;
  world.catalog.remove(workflow);
  return () => [
    { kind: 'syncSchedule', workspace, workflow },
    ...cancel('The workflow was deleted.', (run) => run.workflow === workflow),
  ];
}

function onPause({ catalog }: World, { at, pause, unpause, pauseEndsAt }: Happening): Work {
  const { name: workspace, pauses = [] } = catalog.workspace;
  if (pause) catalog.putPause({ ...pause, id: `pause-${pauses.length + 1}`, createdAt: at, endsAt: pauseEndsAt });
  const ended = unpause ? pauses.filter((each) => hasSameScope(each, unpause)) : [];
  for (const each of ended) catalog.putPause(endedAt(each, at, unpause?.perSecond));
  return () => ended.map(({ id }) => ({ kind: 'syncPause', workspace, pause: id }));
}

/** Does what ingest would do at once, and gives the rest. */
function accept(world: World, repeats: Repeats, happening: Happening): Work {
  const { catalog } = world;
  const { name: workspace } = catalog.workspace;
  const { at, event, subject, cancel, runNow, reschedule, document, enable, disable } = happening;
  if (event) return onEvent(world, repeats, happening, event);
  if (subject) {
    const change = { replace: stringifyJson(subject.attributes) };
    return () => [{ kind: 'changeSubject', workspace, subject: subject.id, change }];
  }
  if (cancel) return onWaits(world, cancel, { verb: 'cancel' });
  if (runNow) return onWaits(world, runNow, { verb: 'run-now' });
  if (reschedule) return onWaits(world, reschedule, { verb: 'reschedule', timing: { until: reschedule.until } });
  const { migrate, resume } = happening;
  if (migrate) return () => world.log.repairs?.move(catalog.workspace, world.store, migrate) ?? [];
  if (resume) return () => world.log.repairs?.resume(catalog.workspace, resume, world.now) ?? [];
  if (happening.delete) return onDelete(world, happening.delete, at);
  if (happening.pause ?? happening.unpause) return onPause(world, happening);
  const toggled = enable ?? disable;
  if (toggled) catalog.toggle(toggled, Boolean(enable), at);
  if (document) catalog.publish(document, at);
  const workflow = document?.name ?? toggled?.workflow;
  return () => (workflow === undefined ? [] : [{ kind: 'syncSchedule', workspace, workflow }]);
}

/** Plays happenings, oldest first, up to and including `end`. After an outage the backlog goes before the timers. */
export function* play(world: World, happenings: readonly Happening[], end: Instant): Generator<void> {
  const backlog: Work[] = [];
  const repeats = new Repeats(world.environment.retentionMs);
  let downUntil = -Infinity;
  function* catchUp(to: Instant): Generator<void> {
    if (to < downUntil) return;
    world.now = Math.max(world.now, downUntil);
    for (const work of backlog.splice(0)) for (const input of work()) yield* world.apply(input);
    yield* world.advanceTo(to);
  }
  for (const happening of happenings) {
    if (happening.at > end) break;
    yield* catchUp(happening.at);
    if (happening.outageEndsAt === undefined) backlog.push(accept(world, repeats, happening));
    else downUntil = Math.max(downUntil, happening.outageEndsAt);
  }
  yield* catchUp(end);
}
