import type { Acceptance } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { route } from '../../start/route.js';
import { addressOf } from '../../state/timer.js';
import type { Workspace } from '../../workspace.js';
import { VirtualCatalog } from '../virtual-catalog.js';
import { Arrivals } from './arrivals.js';
import { isPlayed, type Cast } from './cast.js';
import { Comparison } from './comparison.js';
import type { Findings } from './findings.js';
import { PresentSubjects } from './present-subjects.js';
import type { Records, Slices } from './records.js';
import { withTimeless } from './requests.js';
import { SideWorld } from './side.world.js';
import { SIDES, type Side } from './trace.js';

/** The shares of the limits after which no further event is begun. The rest is for the runs that still wait. */
const LAST_START = { time: 0.6, memory: 0.85 };

export type Limit = keyof typeof LAST_START;

export interface BacktestPlan {
  workspace: Workspace;
  cast: Cast;
  since: Instant;
  until: Instant;
  records: Records;
  /** The share of its time that has passed, from 0 to 1. */
  timeSpent(): number;
  mostBytes: number;
}

export interface Backtested {
  findings: Findings;
  events: number;
  /** How far the events and ticks were played. */
  until: Instant;
  /** What kept it from the end of the period, or from the end of some runs. */
  cutBy?: Limit;
}

/** The workflow is on, and all else is as it would be after publishing. */
function catalogOf({ workspace, cast, since }: BacktestPlan, side: Side): VirtualCatalog {
  const catalog = new VirtualCatalog(workspace.settings, workspace.vars);
  for (const document of [cast[side] ?? [], cast.downstream].flat()) {
    const { name: workflow } = document;
    catalog.publish(document, since);
    for (const step of workspace.workflows.get(workflow)?.disabledSteps ?? []) {
      catalog.toggle({ workflow, step }, false, since);
    }
    for (const { body } of catalog.version(workflow, 1)?.allSteps ?? []) {
      if (body.kind === 'action') body.request = withTimeless(body.request);
    }
  }
  return catalog;
}

/** Both sides keep level, an instant at a time, so that memory holds only the runs that are under way. */
class Backtest {
  private readonly comparison = new Comparison();
  private readonly subjects: PresentSubjects;
  private readonly worlds: SideWorld[];
  private now: Instant;
  private events = 0;
  /** It has reached a limit, perhaps in the middle of a round. */
  private isCut = false;
  private cutBy?: Limit;

  constructor(private readonly plan: BacktestPlan) {
    this.now = plan.since;
    this.subjects = new PresentSubjects(plan.records, plan.cast.readsAttributes);
    this.worlds = SIDES.map(
      (side) => new SideWorld(side, plan.since, catalogOf(plan, side), this.subjects, this.comparison),
    );
  }

  *play(): Slices<Backtested> {
    for (const world of this.worlds) yield* startSchedules(world);
    const until = (yield* this.playPeriod()) ? this.plan.until : this.now;
    for (const world of this.worlds) {
      const { agenda } = world;
      world.roundsUntil = until;
      for (const timer of agenda.armed.values()) if (addressOf(timer.id).slot === 'tick') agenda.disarm(timer);
    }
    while (!this.isCut && this.nextAt < Infinity) yield* this.round(this.nextAt);
    yield* this.comparison.finish(!this.isCut);
    return { findings: this.comparison.findings, events: this.events, until, cutBy: this.cutBy };
  }

  private get nextAt(): Instant {
    return this.worlds.reduce((soonest, { nextAt }) => Math.min(soonest, nextAt), Infinity);
  }

  /** False if a limit came first. */
  private *playPeriod(): Slices<boolean> {
    const { records, cast, until } = this.plan;
    const arrivals = new Arrivals(records, (acceptance) => {
      const { subject } = acceptance.event;
      if (subject !== undefined && isPlayed(cast, acceptance)) this.subjects.expect(subject);
    });
    const mayGoOn = (): boolean => !this.isCut && !this.reaches(LAST_START.time, LAST_START.memory);
    for (;;) {
      const next = yield* arrivals.take();
      // Waits that are due at an event's instant end first.
      while (this.nextAt <= (next?.acceptedAt ?? until)) {
        if (!mayGoOn()) return false;
        yield* this.round(this.nextAt);
      }
      if (!next) return !this.isCut;
      if (!mayGoOn()) return false;
      this.now = Math.max(this.now, next.acceptedAt);
      if (!isPlayed(cast, next)) continue;
      this.events += 1;
      yield* this.round(this.now, next);
    }
  }

  /** Takes both sides through an instant, a decision each in turn. */
  private *round(at: Instant, acceptance?: Acceptance): Slices {
    this.now = Math.max(this.now, at);
    const going = this.worlds.map((world) => playInstant(world, this.now, acceptance));
    for (let side = going.shift(); side; side = going.shift()) {
      if (side.next().done) continue;
      going.push(side);
      yield this.subjects.isMissing ? this.subjects.fetch() : undefined;
      if (this.comparison.hasEnded) yield* this.comparison.settle();
      if ((this.isCut = this.reaches(1, 1))) return;
    }
    yield* this.comparison.endRound();
  }

  /** Whether it has used such a share of either limit. */
  private reaches(time: number, memory: number): boolean {
    const bytes = this.worlds.reduce((sum, world) => sum + world.bytes, this.comparison.bytes + this.subjects.bytes);
    const limit = bytes > memory * this.plan.mostBytes ? 'memory' : this.plan.timeSpent() > time ? 'time' : undefined;
    this.cutBy ??= limit;
    return limit !== undefined;
  }
}

function* startSchedules(world: SideWorld): Generator<void> {
  const { name: workspace, workflows } = world.catalog.workspace;
  for (const workflow of workflows.keys()) yield* world.apply({ kind: 'syncSchedule', workspace, workflow });
}

function* playInstant(world: SideWorld, now: Instant, acceptance?: Acceptance): Generator<void> {
  world.now = now;
  if (acceptance) {
    const { event, acceptedAt, depth } = acceptance;
    const trigger = route(world.catalog.workspace, event, acceptedAt, world.environment.sequence());
    if (trigger) yield* world.apply({ kind: 'trigger', workspace: trigger.workspace, trigger: { ...trigger, depth } });
  }
  yield* world.advanceTo(now);
}

/** Plays a period's events through the published version of a workflow and through a draft, and then every run to its end. */
export const backtest = (plan: BacktestPlan): Slices<Backtested> => new Backtest(plan).play();
