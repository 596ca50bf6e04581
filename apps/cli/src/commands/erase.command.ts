import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { connect } from '../remote/connect.js';
import { counted } from '../terminal/plain.js';
import { printJson, printLine } from '../terminal/print.js';

const LOOK_AGAIN_MS = 1000;

async function erase(id: string, { dryRun = false, json }: { dryRun?: boolean; json?: boolean }): Promise<void> {
  const morrow = connect();
  const params = { id };
  const answer = await morrow.request('DELETE /v1/subjects/{id}', {
    params,
    query: { erase: 'true', dryRun: String(dryRun) },
  });
  if (answer && 'dryRun' in answer)
    return json
      ? printJson(answer)
      : printLine(`Would erase ${counted(answer.count, 'run')}, with the subject's events.`);
  let erasure = answer || undefined;
  while (erasure?.status !== 'done') {
    await sleep(LOOK_AGAIN_MS);
    erasure = await morrow.request('GET /v1/subjects/{id}/erasure', { params });
  }
  if (json) return printJson(erasure);
  const { removed, kept } = erasure;
  await printLine(
    `Erased ${counted(removed.runs, 'run')}, ${counted(removed.events, 'event')} and ${counted(removed.deadLetters, 'dead letter')}.`,
  );
  for (const run of kept.runs) await printLine(`Kept the run ${run}, which is another's and has one of its events.`);
  for (const letter of kept.deadLetters)
    await printLine(`Kept the dead letter ${letter}, which mentions its id and may be about another.`);
}

export const eraseCommand = new Command('erase')
  .description('remove a subject, with its runs, events and dead letters, and wait until that is done')
  .argument('<subject>')
  .option('--dry-run', 'only count its runs')
  .option('--json', 'print JSON')
  .action(erase);
