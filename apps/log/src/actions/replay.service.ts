import { Injectable } from '@nestjs/common';
import { Catalog, lockLog, markReplayed, type Audit } from '@morrow/catalog';
import { newId, type AttemptRecord, type Echoes, type Note, type PreparedAction } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import { stillToSend, type Replay } from '@morrow/engine';
import { Bus } from '@morrow/messaging';
import { awaitBacklog, Problem } from '@morrow/service';
import type { Instant } from '@morrow/time';
import type { History } from '../history/history.js';
import { HistoryReader } from '../history/history.reader.js';
import { readAttempts, readSteps, type LoggedStep } from '../history/steps.store.js';
import { CredentialsService } from '../masking/credentials.service.js';
import { Mask } from '../masking/mask.js';
import { actionIdOf, isReplayable } from '../runs/run.view.js';
import { noSuchAction } from './action.id.js';
import type { Held } from './action.schema.js';
import { listActions, positionAfter, type ActionFilter, type ActionPosition } from './actions.store.js';
import { readOriginal } from './original.js';
import { ReplayTrial } from './replay.trial.js';

const ACTIONS_IN_A_PAGE = 200;
const CHARACTERS_IN_A_PAGE = 8 * 1024 * 1024;
const HELD_IN_AN_ANSWER = 1000;
const BULK_DEADLINE_MS = 10_000;
const CATCH_UP_MS = 10_000;

const FIRST_RUN_GONE: Note = {
  code: 'run_deleted',
  message: 'The run in which the action first failed is no longer in the log.',
};

type Selection = ActionFilter & { asOf?: Instant; dryRun?: boolean };

interface Progress {
  replayed: number;
  held: Held[];
  next?: ActionPosition;
}

interface Sent {
  runs: string[];
  held: Held[];
  /** Present if there was no room for those after it. */
  last?: LoggedStep;
}

const replayOf = ({ action, outcome }: AttemptRecord): PreparedAction => stillToSend(action, outcome, 'replay');

/** A replay's command and its mark are committed together, under the log's lock, so callers who race send it once. */
@Injectable()
export class ReplayService {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly catalog: Catalog,
    private readonly reader: HistoryReader,
    private readonly credentials: CredentialsService,
  ) {}

  /** Answers the new run's id. Unlike a bulk replay, this sends an action that was replayed before, unless `latest` is out of date. */
  async replayOne(workspace: string, run: string, key: string, audit: Audit, latest?: string): Promise<string> {
    await this.catchUp(workspace);
    return this.database.transaction(async (tx) => {
      await lockLog(tx, workspace);
      const history = await this.reader.find(tx, workspace, run);
      const [action] = history ? await readSteps(tx, history, { key, actionsOnly: true }, 1) : [];
      if (!action) throw noSuchAction();
      if (latest !== undefined && latest !== (action.replayedAs ?? 'none'))
        throw new Problem(409, 'too_late', 'The action has been replayed meanwhile, and is not sent again.');
      const { runs, held } = await this.send(tx, workspace, [action].filter(isReplayable));
      await audit.record(tx, { count: runs.length, details: { run: runs[0] } });
      if (runs[0] !== undefined) return runs[0];
      if (!held[0]) throw new Problem(409, 'not_replayable', whyNot(action));
      const { code, message } = held[0];
      throw new Problem(409, 'not_replayable', `Held back as ${code}. ${message}`, [{ path: '', code, message }]);
    });
  }

  /** Leaves out test runs, and what has been replayed. It goes from new to old, and so never meets its own replays. */
  async replayAll(
    filter: Selection,
    from: ActionPosition | undefined,
    record: (tx: Tx, count: number) => Promise<void>,
  ): Promise<Progress> {
    await this.catchUp(filter.workspace);
    const deadline = AbortSignal.timeout(BULK_DEADLINE_MS);
    let progress: Progress = { replayed: 0, held: [], next: from };
    do {
      const page = await this.database.transaction(async (tx) => {
        const done = await this.replayPage(tx, filter, progress.next);
        if (!filter.dryRun) await record(tx, done.replayed);
        return done;
      });
      progress = {
        replayed: progress.replayed + page.replayed,
        held: [...progress.held, ...page.held],
        next: page.next,
      };
    } while (progress.next && !deadline.aborted && progress.held.length < HELD_IN_AN_ANSWER);
    return progress;
  }

  /** An event that was accepted before the request must count, even if it is still in the backlog. */
  private catchUp(workspace: string): Promise<void> {
    return awaitBacklog(this.bus, 'triggers', workspace, CATCH_UP_MS);
  }

  private async replayPage(tx: Tx, selection: Selection, from: ActionPosition | undefined): Promise<Progress> {
    const { asOf = Infinity, dryRun, ...filter } = selection;
    if (!dryRun) await lockLog(tx, filter.workspace);
    const { actions, next } = await listActions(
      tx,
      this.reader,
      { ...filter, status: 'failed' },
      from,
      ACTIONS_IN_A_PAGE,
    );
    const wanted = actions
      .filter((action) => isReplayable(action) && !action.replayedAs && !action.history.run.test)
      .filter(({ step }) => (step.endedAt ?? 0) <= asOf);
    const { runs, held, last } = await this.send(tx, filter.workspace, wanted, dryRun);
    return { replayed: runs.length, held, next: last ? positionAfter(last) : next };
  }

  /** An action that is held back gets no mark, so a later bulk replay considers it again. */
  private async send(tx: Tx, name: string, actions: readonly LoggedStep[], dryRun = false): Promise<Sent> {
    const workspace = (await this.catalog.current(tx)).get(name);
    if (!workspace) throw noSuchAction();
    const trial = new ReplayTrial(tx, this.catalog, workspace);
    const credentialsOf = new Map<History, Echoes>();
    const replays: { action: LoggedStep; run: string; command: Replay }[] = [];
    const held: Held[] = [];
    let room = CHARACTERS_IN_A_PAGE;
    let last: LoggedStep | undefined;
    for (const action of actions) {
      const credentials = credentialsOf.get(action.history) ?? (await this.credentials.of(tx, action.history));
      credentialsOf.set(action.history, credentials);
      const command = await this.commandFor(tx, action, credentials);
      const holds = command ? await trial.whatHolds(command) : FIRST_RUN_GONE;
      if (holds) {
        held.push({
          action: actionIdOf(action),
          code: holds.code,
          message: Mask.hiding(credentials).text(holds.message),
        });
      } else if (command) replays.push({ action, run: command.run, command });
      room -= JSON.stringify(command ?? '').length;
      if (room > 0) continue;
      last = action;
      break;
    }
    const sent = { runs: replays.map(({ run }) => run), held, last };
    if (dryRun) return sent;
    await markReplayed(
      tx,
      replays.map(({ action, run }) => [action.history.run.id, action.step.key, run]),
    );
    this.bus.send(
      tx,
      'commands',
      replays.map(({ command }) => command),
    );
    return sent;
  }

  private async commandFor(tx: Tx, logged: LoggedStep, credentials: Echoes): Promise<Replay | undefined> {
    const { history, step } = logged;
    const last = (await readAttempts(tx, history, [step.key])).get(step.key)?.at(-1);
    const action = last && replayOf(last);
    const original = await readOriginal(tx, this.catalog, this.reader, logged);
    if (!action || !original) return undefined;
    const at = this.database.now();
    const repeated = credentials.valuesIn(JSON.stringify(action.request));
    return {
      kind: 'replay',
      workspace: history.workspace,
      at,
      run: newId(at),
      of: { run: history.run.id, workflow: history.run.workflow, step: step.key, subject: history.run.subject },
      action,
      original,
      credentials: repeated.length > 0 ? repeated : undefined,
    };
  }
}

function whyNot({ step, attemptCount }: LoggedStep): string {
  if (step.status !== 'failed') return `Only a failed action can be replayed, and this one is ${step.status}.`;
  if (!attemptCount) return 'The action failed before its request was made, so there is nothing to send again.';
  return 'Only http, email and kafka actions can be replayed.';
}
