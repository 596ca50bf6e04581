// A move and a resume are the resolver's to decide, though other services have their routes.
import { setTimeout as sleep } from 'node:timers/promises';
import { takeAnswer, type Audit, type Done } from '@morrow/catalog';
import { isId, newId, type Repair, type Repaired } from '@morrow/contracts';
import type { Database } from '@morrow/database';
import type { Bus } from '@morrow/messaging';
import { formatInstant, instantSchema, type Instant } from '@morrow/time';
import { z } from 'zod';
import { awaitBacklog } from './backlog.js';
import { decodeCursor, encodeCursor } from './paging.js';
import { Problem } from './problem.js';

const RUNS_IN_A_PAGE = 200;
const EXAMPLES = 10;
const REFUSED_IN_AN_ANSWER = 1000;
const BULK_DEADLINE_MS = 10_000;
const CATCH_UP_MS = 10_000;
const ANSWER_DEADLINE_MS = 30_000;

export const repairedSchema = z
  .object({
    count: z.int().describe('The runs that were changed, or in a dry run would be.'),
    examples: z
      .array(
        z.object({
          run: z.string(),
          subject: z.string().optional(),
          version: z.int().describe('The version that it was on.'),
          changes: z.array(z.string()).describe('What happens to its steps, in words.'),
        }),
      )
      .describe(`The first ${EXAMPLES} of them.`),
    refused: z
      .array(z.object({ run: z.string(), code: z.string(), message: z.string() }))
      .describe('The runs that stay as they are, each with the reason.'),
    asOf: z.iso
      .datetime()
      .optional()
      .describe('Of a dry run by filter: give it back to reach no run that has come since.'),
    next: z.string().nullable().describe('Not null when there is more: call again with it as `cursor`.'),
  })
  .meta({ id: 'RunsRepaired' });

export type RunsRepaired = z.output<typeof repairedSchema>;

export const repairFields = {
  dryRun: z.boolean().optional().describe('Only answer what would happen.'),
  asOf: instantSchema.optional().describe('Only the runs that had started by then, or in a resume had ended.'),
  cursor: z.string().optional().describe('The `next` of the answer before.'),
};

const placeSchema = z.object({ startedAt: z.int(), id: z.string().refine(isId) });
const cursorSchema = z.object({ at: z.int(), after: placeSchema });

export type RunPlace = z.output<typeof placeSchema>;

/** The runs that follow one, newest first. Those that are not `wanted` only take the search further. */
export type FindRuns = (
  after: RunPlace | undefined,
  limit: number,
) => Promise<(RunPlace & { wanted: boolean; endedAt?: Instant })[]>;

/** One request to move or resume runs. Each page is a command, and a transaction of the resolver. */
export class RepairRequest {
  private at: Instant;

  constructor(
    private readonly services: { database: Database; bus: Bus },
    private readonly workspace: string,
    private readonly repair: Repair,
    private readonly audit: Audit,
    private readonly done: Done,
  ) {
    this.at = services.database.nowAtMost();
  }

  async one(run: string): Promise<RunsRepaired> {
    await this.catchUp();
    return summed(await this.ask([run]));
  }

  async all(find: FindRuns, { cursor, asOf }: { cursor?: string; asOf?: Instant }): Promise<RunsRepaired> {
    const position = decodeCursor(cursor || undefined, cursorSchema);
    if (position) this.at = position.at;
    await this.catchUp();
    const deadline = AbortSignal.timeout(BULK_DEADLINE_MS);
    const answers: Repaired[] = [];
    const { dryRun } = this.repair.how;
    const latest = asOf ?? (dryRun ? this.at : Infinity);
    const stamp = dryRun && { asOf: formatInstant(latest) };
    for (let after = position?.after, refused = 0; ;) {
      const found = await find(after, RUNS_IN_A_PAGE);
      const wanted = found.filter((run) => run.wanted && (run.endedAt ?? run.startedAt) <= latest);
      const page = wanted.length > 0 ? await this.ask(wanted.map(({ id }) => id)) : [];
      answers.push(...page);
      refused += page.filter((answer) => answer.refused).length;
      // The resolver does as many as fit in a transaction.
      const last = page.length < wanted.length ? wanted[page.length - 1] : found[RUNS_IN_A_PAGE - 1];
      if (!last) return { ...summed(answers), ...stamp };
      after = { startedAt: last.startedAt, id: last.id };
      if (deadline.aborted || refused >= REFUSED_IN_AN_ANSWER)
        return { ...summed(answers, encodeCursor({ at: this.at, after })), ...stamp };
    }
  }

  /** An event that was accepted before the request must count, even if it is still in the backlog. */
  private catchUp(): Promise<void> {
    return awaitBacklog(this.services.bus, 'triggers', this.workspace, CATCH_UP_MS);
  }

  private async ask(runs: string[]): Promise<Repaired[]> {
    const { services, workspace, at } = this;
    const { database, bus } = services;
    const command = {
      ...this.repair,
      workspace,
      at,
      id: newId(database.now()),
      runs,
      audit: this.audit.handOver(this.done),
    };
    await bus.publish('commands', [command]);
    const askedAt = performance.now();
    for (let waitedMs = 0; waitedMs < ANSWER_DEADLINE_MS; waitedMs = performance.now() - askedAt) {
      await sleep(5 + waitedMs / 10);
      const answer = await takeAnswer(database, command);
      if (answer) return answer;
    }
    throw new Problem(
      503,
      'not_confirmed',
      'The resolver has not answered, and may yet do a part. Send the request again.',
    );
  }
}

function summed(answers: readonly Repaired[], next: string | null = null): RunsRepaired {
  const changed = answers.filter(({ changes }) => changes);
  return {
    count: changed.length,
    examples: changed
      .slice(0, EXAMPLES)
      .map(({ run, subject, version = 0, changes = [] }) => ({ run, subject, version, changes })),
    refused: answers.flatMap(({ run, refused }) => (refused ? { run, ...refused } : [])),
    next,
  };
}
