import { Controller } from '@nestjs/common';
import type { AttemptResult, Command, Repaired, Timer, Trigger } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import type { Input } from '@morrow/engine';
import { Bus, Consumes, TooMuchWork, type Batch, type Standing } from '@morrow/messaging';
import { Decider } from './deciding/decider.service.js';
import { unfinishedRuns } from './deciding/runs.store.js';
import { firstSeen, rememberEvents, type Identity } from './deciding/seen.store.js';
import { finishRepair, inputsOfRepair, isRepair } from './repairs/repairs.js';
import { ListeningTimers } from './upkeep/listening-timers.service.js';
import { Retention } from './upkeep/retention.service.js';

const RUNS_PER_CANCEL = 200;

/** An event may pass a backlog that has nothing about its subject, and nothing that may join the same line. */
const standingOf = ({ event, takesTurn }: Trigger): Standing => ({
  kind: event.type,
  ties: takesTurn ? [event.subject ?? event.id, ''] : [event.subject ?? event.id],
});
/** The id by which a command that must not be done twice is known. */
const onceAs = (command: Command): string | undefined =>
  command.kind === 'test' || command.kind === 'replay' ? command.run : isRepair(command) ? command.id : undefined;

@Controller()
export class ResolverConsumer {
  constructor(
    private readonly decider: Decider,
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly listeningTimers: ListeningTimers,
    private readonly retention: Retention,
  ) {}

  @Consumes('triggers', { standingOf })
  async triggers({ messages, tx, again }: Batch<Trigger>): Promise<void> {
    const now = this.database.now();
    const oldest = messages.reduce((at, { acceptedAt }) => (acceptedAt < at ? acceptedAt : at), now);
    const seen = await rememberEvents(tx, messages, { now, since: oldest - this.retention.idsKeptMs });
    const { isUnfinished } = await this.decider.apply(
      tx,
      messages.map((trigger, index) => ({
        kind: 'trigger',
        workspace: trigger.workspace,
        trigger,
        ...seen[index],
      })),
    );
    if (isUnfinished) again();
  }

  /** One that listens is left to the release, which must not hold up the others while it waits for intake. */
  @Consumes('due')
  async due({ messages, tx }: Batch<Timer>): Promise<void> {
    for (const { listens, workspace } of messages) if (listens) this.listeningTimers.wake(workspace);
    const oldestFirst = messages.filter(({ listens }) => !listens).sort((a, b) => a.dueAt - b.dueAt);
    await this.decider.apply(
      tx,
      oldestFirst.map((timer) => ({ kind: 'due', workspace: timer.workspace, timer })),
    );
  }

  @Consumes('results', { gatherMs: 50, isAwaited: (result) => result?.awaited === true })
  async results({ messages, tx }: Batch<AttemptResult>): Promise<void> {
    await this.decider.apply(
      tx,
      messages.map((result) => ({ kind: 'result', workspace: result.workspace, result })),
    );
  }

  @Consumes('commands', { maxBatch: 100 })
  async commands({ messages, tx }: Batch<Command>): Promise<void> {
    // No event has an empty source, so these ids can be remembered among those of events.
    const identityOf = (command: Command): Identity => ({
      workspace: command.workspace,
      source: '',
      id: onceAs(command) ?? '',
    });
    const once = messages.filter((command) => onceAs(command) !== undefined);
    const isFirst = await firstSeen(tx, once, identityOf, { now: this.database.now(), since: 0 });
    const repeats = new Set<Command>(once.filter((_, index) => !isFirst[index]));
    const wanted = messages.filter((command) => !repeats.has(command));
    const lists = await Promise.all(wanted.map((command) => this.inputsFor(tx, command)));
    // A command that may have more runs to cancel goes to the back of the topic.
    let unfinished = wanted.filter((_, index) => (lists[index]?.length ?? 0) >= RUNS_PER_CANCEL);
    for (let inputs = lists.flat(); ; unfinished = wanted) {
      try {
        const { answers } = await this.decider.apply(tx, inputs);
        for (const [index, command] of wanted.entries()) {
          const own = lists[index] ?? [];
          const answered = answers.splice(0, own.length);
          if (isRepair(command)) await finishRepair(tx, command, own, answered as Repaired[], this.database.now());
        }
        // Whoever asks for a repair asks for its rest.
        return this.bus.send(
          tx,
          'commands',
          unfinished.filter((command) => !isRepair(command)),
        );
      } catch (error) {
        // One message cannot be split, so it does what fits.
        if (!(error instanceof TooMuchWork) || messages.length > 1) throw error;
        inputs = inputs.slice(0, Math.max(error.fitted, 1));
      }
    }
  }

  private async inputsFor(tx: Tx, command: Command): Promise<Input[]> {
    const { workspace } = command;
    switch (command.kind) {
      case 'test':
        return [{ kind: 'test', workspace, command }];
      case 'replay':
        return [{ kind: 'replay', workspace, command }];
      case 'move':
      case 'resume':
        return inputsOfRepair(tx, command);
      case 'sync-schedule':
        return [{ kind: 'syncSchedule', workspace, workflow: command.workflow }];
      case 'cancel-run':
        return [{ kind: 'cancelRun', workspace, run: command.run, reason: 'The run was deleted.', close: true }];
      case 'cancel-runs': {
        const runs = await unfinishedRuns(tx, command, RUNS_PER_CANCEL);
        const reason = 'subject' in command.of ? 'The subject was deleted.' : 'The workflow or its log was deleted.';
        const { of, at, close } = command;
        const cancels = runs.map((run): Input => ({ kind: 'cancelRun', workspace, run, reason, close }));
        if (close && 'workflow' in of) cancels.unshift({ kind: 'clearWorkflow', workspace, ...of, through: at });
        return cancels;
      }
    }
  }
}
