import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '@morrow/database';
import { BEFORE_ALL } from '@morrow/engine';
import { Bus, Gathering, TIMERS_GATHER_MS } from '@morrow/messaging';
import { Loops, type Loop } from '@morrow/service';
import type { Instant } from '@morrow/time';
import { IntakeWatch } from './intake.watch.js';
import { dueTimers, PAGE, START, workspacesDue, type Position } from './overdue.store.js';
import { TimerRunner } from './timer.runner.js';

/** The backstop: a due message wakes a workspace's loop long before. */
const LOOK_EVERY_MS = 5000;
/** This process's reading of the clock may lag the timer's. */
const CLOCK_SLACK_MS = 50;
/** A job is a page of work by itself. */
const JOBS_AT_ONCE = 5;

/**
 * Fires this replica's timers that listen for events, each once every event that its workspace accepted before its due
 * time has been applied. Each workspace has a loop of its own.
 */
@Injectable()
export class ListeningTimers implements OnApplicationBootstrap {
  /** By workspace: intake has passed this instant, and the timers up to it are being fired. */
  private readonly rounds = new Map<string, { by: Instant; after: Position; failed: Set<string> }>();
  private readonly loopOf = new Map<string, Loop>();
  private readonly gatherings = new Map<string, Gathering>();
  private shards: readonly number[] = [];

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly intake: IntakeWatch,
    private readonly runner: TimerRunner,
    private readonly loops: Loops,
  ) {}

  onApplicationBootstrap(): void {
    const backstop = this.loops.start('release', async () => {
      const search = { listeningIn: this.shards, by: this.database.now() + CLOCK_SLACK_MS };
      for (const workspace of await workspacesDue(this.database, search)) this.wake(workspace);
      return LOOK_EVERY_MS;
    });
    this.bus.onShards('due', (shards) => {
      this.shards = shards;
      backstop.wake();
    });
  }

  wake(workspace: string): void {
    const loop = this.loopOf.get(workspace);
    if (loop) loop.wake();
    else
      this.loopOf.set(
        workspace,
        this.loops.start('release', (signal) => this.runOnce(workspace, signal)),
      );
  }

  async runOnce(workspace: string, signal: AbortSignal): Promise<number> {
    const { database, rounds } = this;
    const search = { workspace, listeningIn: this.shards };
    let round = rounds.get(workspace);
    const gathering = this.gatherings.get(workspace) ?? new Gathering(TIMERS_GATHER_MS);
    this.gatherings.set(workspace, gathering);
    const now = database.now();
    if (!round) {
      const pauseMs = gathering.pauseMs(now);
      if (pauseMs > 0) return pauseMs;
      const [first] = await dueTimers(database, { ...search, by: now + CLOCK_SLACK_MS, limit: 1 });
      if (!first || first.dueAt > now) return first ? first.dueAt - now : Infinity;
      round = { by: await this.intake.passed(signal, workspace), after: START, failed: new Set() };
      rounds.set(workspace, round);
    }
    const { failed, by, after } = round;
    // An event has not been applied until its jobs have reached every run that listens for it. They come first in the order.
    const foremost = await dueTimers(database, { ...search, by: after === START ? by : BEFORE_ALL });
    const next = after === START ? foremost : await dueTimers(database, { ...search, by, after });
    const jobs = foremost.filter(({ id, dueAt }) => dueAt <= BEFORE_ALL && !failed.has(id));
    const timers = jobs.length > 0 ? jobs.slice(0, JOBS_AT_ONCE) : next;
    gathering.began(timers.length, timers.length === PAGE, now);
    const outcome = await this.runner.fire(timers, by);
    for (const { timer } of outcome.failed) failed.add(timer.id);
    if (jobs.length > 0 || outcome.isBehind) {
      round.after = START;
      return 0;
    }
    round.after = timers.at(-1) ?? after;
    if (timers.length === PAGE) return 0;
    rounds.delete(workspace);
    return failed.size > 0 ? LOOK_EVERY_MS : 0;
  }
}
