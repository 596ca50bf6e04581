import type { AttemptResult, Command, Timer, Trigger } from '@morrow/contracts';
import { Database, type Tx } from '@morrow/database';
import type { Input } from '@morrow/engine';
import { type Batch, Bus, Consumes } from '@morrow/messaging';
import { Controller } from '@nestjs/common';
import { Decider } from './deciding/decider.service.js';
import { unfinishedRuns } from './deciding/runs.store.js';
import { firstSeen, type Identity } from './deciding/seen.store.js';

const RUNS_PER_CANCEL = 200;
/** A rehearsal that begins any later would hardly reach the executor in time. */
const REHEARSAL_LEAD_MS = 100;

const eventIdentity = ({ workspace, event: { source, id } }: Trigger): Identity => ({ workspace, source, id });
const startsRun = (command: Command): command is Command & { kind: 'test' | 'replay' } =>
  command.kind === 'test' || command.kind === 'replay';

@Controller()
export class ResolverConsumer {
  constructor(
    private readonly decider: Decider,
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  @Consumes('triggers', { yieldsTo: 'intake' })
  async triggers({ messages, tx }: Batch<Trigger>): Promise<void> {
    const fresh = await firstSeen(tx, messages, eventIdentity, this.database.now());
    await this.decider.apply(
      tx,
      fresh.map((trigger) => ({ kind: 'trigger', workspace: trigger.workspace, trigger })),
    );
  }

  /**
   * In small batches, since calls in the same process fall due meanwhile. It never gives way: a wait that misses its
   * rehearsal costs more, so a busy process would fall further behind.
   */
  @Consumes('soon', { gatherMs: 20, maxBatch: 100 })
  async soon({ messages, tx }: Batch<Timer>): Promise<void> {
    const reachable = this.database.now() + REHEARSAL_LEAD_MS;
    await this.decider.apply(
      tx,
      messages
        .filter(({ dueAt }) => dueAt > reachable)
        .map((timer) => ({ kind: 'soon', workspace: timer.workspace, timer })),
    );
  }

  @Consumes('due')
  async due({ messages, tx }: Batch<Timer>): Promise<void> {
    const oldestFirst = messages.toSorted((a, b) => a.dueAt - b.dueAt);
    await this.decider.apply(
      tx,
      oldestFirst.map((timer) => ({ kind: 'due', workspace: timer.workspace, timer })),
    );
  }

  /** In larger batches, since a rehearsed call brings two messages. */
  @Consumes('results', { gatherMs: 50, maxBatch: 600, yieldsTo: 'calls' })
  async results({ messages, tx }: Batch<AttemptResult | Timer>): Promise<void> {
    await this.decider.apply(
      tx,
      messages.map((message): Input => {
        const { workspace } = message;
        return 'run' in message
          ? { kind: 'result', workspace, result: message }
          : { kind: 'due', workspace, timer: message };
      }),
    );
  }

  @Consumes('commands', { maxBatch: 100 })
  async commands({ messages, tx }: Batch<Command>): Promise<void> {
    // No event has an empty source, so the ids of runs can be remembered among those of events.
    const runIdentity = ({ workspace, run }: Command & { run: string }): Identity => ({
      workspace,
      source: '',
      id: run,
    });
    const fresh = new Set<Command>(await firstSeen(tx, messages.filter(startsRun), runIdentity, this.database.now()));
    const wanted = messages.filter((command) => !startsRun(command) || fresh.has(command));
    const inputs = await Promise.all(wanted.map((command) => this.inputsFor(tx, command)));
    await this.decider.apply(tx, inputs.flat());
  }

  private async inputsFor(tx: Tx, command: Command): Promise<Input[]> {
    const { workspace } = command;
    switch (command.kind) {
      case 'test':
        return [{ kind: 'test', workspace, command }];
      case 'replay':
        return [{ kind: 'replay', workspace, command }];
      case 'sync-schedule':
        return [{ kind: 'syncSchedule', workspace, workflow: command.workflow }];
      case 'cancel-run':
        return [{ kind: 'cancelRun', workspace, run: command.run, reason: 'The run was deleted.' }];
      case 'cancel-runs': {
        const runs = await unfinishedRuns(tx, command, RUNS_PER_CANCEL);
        if (runs.length === RUNS_PER_CANCEL) this.bus.send(tx, 'commands', [command]);
        const reason = 'subject' in command.of ? 'The subject was deleted.' : 'The workflow or its log was deleted.';
        return runs.map((run) => ({ kind: 'cancelRun', workspace, run, reason }));
      }
    }
  }
}
