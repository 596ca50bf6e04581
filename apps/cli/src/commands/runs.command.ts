import type { QueryOf, Run, RunDetail } from '@morrow/client';
import { Command } from 'commander';
import { connect } from '../remote/connect.js';
import { limitOption, type ListOptions, pageSize } from '../remote/list-options.js';
import { type Columns, printJson, printList, write } from '../terminal/print.js';
import { timelineOf } from '../terminal/timeline.js';

const columns: Columns<Run> = {
  ID: (run) => run.id,
  STARTED: (run) => run.startedAt,
  STATUS: (run) => run.status,
  WORKFLOW: (run) => run.workflow,
  SUBJECT: (run) => run.subject,
};

async function wholeRun(id: string): Promise<RunDetail> {
  const morrow = connect();
  const run = await morrow.request('GET /v1/runs/{id}', { params: { id } });
  while (run.nextSteps) {
    const page = await morrow.request('GET /v1/runs/{id}', { params: { id }, query: { cursor: run.nextSteps } });
    run.steps.push(...page.steps);
    run.nextSteps = page.nextSteps;
  }
  return run;
}

export const runsCommand = new Command('runs')
  .description('list runs, newest first, or show one as a timeline')
  .argument('[id]', 'the run to show')
  .option('--workflow <name>', 'only runs of this workflow')
  .option('--subject <id>', 'only about this subject')
  .option('--event <id>', 'only those that this event started')
  .option('--status <status>', 'such as waiting, or errors for completed_with_errors and timed_out')
  .option('--from <instant>', 'only those started at this RFC 3339 instant or later')
  .option('--to <instant>', 'only those started before it')
  .option('--ended-from <instant>', 'only those that ended at this instant or later')
  .addOption(limitOption())
  .option('--json', 'print JSON')
  .action(async (id: string | undefined, { limit, json, ...filter }: ListOptions & QueryOf<'GET /v1/runs'>) => {
    if (id === undefined) {
      const runs = connect().items('GET /v1/runs', { query: { ...filter, limit: pageSize(limit) } });
      return printList(runs, { what: 'runs', columns, limit, json });
    }
    if (Object.keys(filter).length > 0) throw new Error('Give either the id of a run or a filter.');
    const run = await wholeRun(id);
    await (json ? printJson(run) : write(timelineOf(run)));
  });
