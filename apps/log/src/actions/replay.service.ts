import { type Command, newId } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { Problem } from '@morrow/service';
import { Injectable } from '@nestjs/common';
import { lockAllRuns, lockRuns } from '../history/locks.store.js';
import { isReplayable } from '../runs/run.view.js';
import { findRuns } from '../runs/runs.store.js';
import { fitting, type LoggedStep, readAttempts, readSteps } from '../runs/steps.store.js';
import { noSuchAction } from './action.id.js';
import { type ActionFilter, type ActionPosition, listActions, markReplayed, positionAfter } from './actions.store.js';

const ACTIONS_IN_A_PAGE = 200;
const BULK_DEADLINE_MS = 10_000;

interface Progress {
  replayed: number;
  next?: ActionPosition;
}

/** A replay's command and its mark are committed together, under the run's lock, so callers who race send it once. */
@Injectable()
export class ReplayService {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** Answers the new run's id. Unlike a bulk replay, this sends an action that was replayed before. */
  replayOne(workspace: string, run: string, key: string): Promise<string> {
    return this.database.transaction(async (tx) => {
      await lockRuns(tx, [run]);
      const [history] = await findRuns(tx, workspace, [run]);
      const [action] = history ? await readSteps(tx, history, { key, actionsOnly: true }, 1) : [];
      if (!action) throw noSuchAction();
      const [replay] = isReplayable(action) ? await this.send(tx, [action]) : [];
      if (replay === undefined) throw new Problem(409, 'not_replayable', whyNot(action));
      return replay;
    });
  }

  /** Leaves out test runs, and what has been replayed. It goes from new to old, and so never meets its own replays. */
  async replayAll(filter: ActionFilter, from: ActionPosition | undefined): Promise<Progress> {
    const deadline = AbortSignal.timeout(BULK_DEADLINE_MS);
    let progress: Progress = { replayed: 0, next: from };
    do {
      const { replayed, next } = await this.database.transaction((tx) => this.replayPage(tx, filter, progress.next));
      progress = { replayed: progress.replayed + replayed, next };
    } while (progress.next && !deadline.aborted);
    return progress;
  }

  private async replayPage(tx: Tx, filter: ActionFilter, from: ActionPosition | undefined): Promise<Progress> {
    await lockAllRuns(tx);
    const { actions, next } = await listActions(tx, { ...filter, status: 'failed' }, from, ACTIONS_IN_A_PAGE);
    const wanted = actions.filter((action) => isReplayable(action) && !action.replayedAs && !action.history.run.test);
    const page = wanted.slice(0, fitting(wanted));
    const last = page.at(-1);
    const runs = await this.send(tx, page);
    return { replayed: runs.length, next: last && page.length < wanted.length ? positionAfter(last) : next };
  }

  private async send(tx: Tx, actions: readonly LoggedStep[]): Promise<string[]> {
    const at = this.database.now();
    const commands: Command[] = [];
    const replays: { action: LoggedStep; run: string }[] = [];
    for (const action of actions) {
      const { history, step } = action;
      const attempt = (await readAttempts(tx, history, [step.key])).get(step.key)?.at(-1);
      if (!attempt) continue;
      const run = newId(at);
      const of = { run: history.run.id, workflow: history.run.workflow, step: step.id, subject: history.run.subject };
      commands.push({ kind: 'replay', workspace: history.workspace, at, run, of, action: attempt.action });
      replays.push({ action, run });
    }
    await markReplayed(tx, replays);
    this.bus.send(tx, 'commands', commands);
    return replays.map(({ run }) => run);
  }
}

function whyNot({ step, attemptCount }: LoggedStep): string {
  if (step.status !== 'failed') return `Only a failed action can be replayed, and this one is ${step.status}.`;
  if (!attemptCount) return 'The action failed before its request was made, so there is nothing to send again.';
  return 'Only http, email and kafka actions can be replayed.';
}
