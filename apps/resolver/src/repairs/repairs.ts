import { Audit, putAnswer } from '@morrow/catalog';
import type { Command, Repaired } from '@morrow/contracts';
import type { Tx } from '@morrow/database';
import type { Input } from '@morrow/engine';
import type { Instant } from '@morrow/time';
import { readEnded, takeFromLog } from './ended-runs.store.js';

export type RepairCommand = Command & { kind: 'move' | 'resume' };

export const isRepair = (command: Command): command is RepairCommand =>
  command.kind === 'move' || command.kind === 'resume';

export async function inputsOfRepair(tx: Tx, command: RepairCommand): Promise<Input[]> {
  const { workspace, runs, at } = command;
  if (command.kind === 'move') return runs.map((run) => ({ kind: 'move', workspace, run, how: command.how }));
  const how = { ...command.how, at };
  const found = await readEnded(tx, workspace, runs);
  return runs
    .slice(0, found.length)
    .map((run, index) => ({ kind: 'resume', workspace, run, ended: found[index], how }));
}

/** `answers` are those of the first inputs. */
export async function finishRepair(
  tx: Tx,
  command: RepairCommand,
  inputs: readonly Input[],
  answers: Repaired[],
  now: Instant,
): Promise<void> {
  const changed = command.how.dryRun ? [] : inputs.filter((_, index) => answers[index]?.changes);
  await takeFromLog(
    tx,
    changed.flatMap((input) => (input.kind === 'resume' && input.ended) || []),
  );
  await Promise.all([Audit.recordHandedOver(tx, command.audit, changed.length), putAnswer(tx, command, answers, now)]);
}
