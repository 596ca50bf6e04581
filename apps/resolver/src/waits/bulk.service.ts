import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { withInstants, type Audit } from '@morrow/catalog';
import { groupBy, isId } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { addressOf, type Operated, type Operation } from '@morrow/engine';
import { decodeCursor, encodeCursor, keyText, Problem } from '@morrow/service';
import { formatInstant, type Instant } from '@morrow/time';
import type { Failure } from '@morrow/workflow';
import { z } from 'zod';
import { Decider, type Alongside } from '../deciding/decider.service.js';
import { problemOf } from '../refusal.problem.js';
import { MOST_TRIED, type Bulk, type BulkDone, type EffectView, type Refused } from './wait.schema.js';
import { stepOf } from './wait.view.js';
import { countBySteps, findWaits, workflowsOf, type WaitSearch } from './waits.store.js';

const BULK_PAGE = 250;
const BULK_PATIENCE_MS = 15_000;
const REFUSED_IN_AN_ANSWER = 1000;

export const waitPosition = z.tuple([z.int(), keyText.refine((id) => isId(addressOf(id).owner))]);
const bulkPosition = z.object({ startedAt: z.int(), after: waitPosition.optional(), atLock: z.boolean().optional() });

export function isWaitId(id: string): boolean {
  const { owner, step } = addressOf(id);
  return isId(owner) && !!step;
}
export const NO_WAIT: Failure = { ok: false, code: 'not_found', message: 'That is not the id of a wait.' };

/** These depend on the wait or its workflow. Any other refusal is of the new time, whichever wait it is for. */
const OF_ONE_WAIT = new Set(['not_found', 'too_late', 'held', 'too_far', 'ambiguous']);

type Answers = [wait: string, answer: Operated][];

const countDone = (answers: readonly Operated[]): number => answers.filter(({ ok }) => ok).length;

const refusedOf = (answers: Answers): Refused[] =>
  answers.flatMap(([wait, answer]) => (answer.ok ? [] : { wait, code: answer.code, message: answer.message }));

const outcomeOf = (count: number, refused: Refused[], next: string | null = null): BulkDone => ({
  count,
  refused: refused.length > 0 ? refused : undefined,
  next,
});

export const recordIn =
  (audit: Audit, operation: Operation, filter?: object): Alongside<'operate'> =>
  (tx, answers) =>
    audit.record(tx, {
      filter,
      count: countDone(answers),
      details: operation.verb === 'reschedule' ? operation.timing : undefined,
    });

/** What an operation itself creates or moves falls after `asOf`, and so outside its own search. */
const searchFor = (filter: WaitSearch, { verb }: Operation, asOf: Instant): WaitSearch => ({
  ...filter,
  ...(verb === 'reschedule' ? { armedBy: asOf } : { createdBy: asOf }),
  withoutHeld: verb !== 'cancel',
});

function effectsOf(answers: Answers, workflowOf: (wait: string) => string): EffectView[] {
  const all = answers.flatMap(([wait, answer]) =>
    ((answer.ok && answer.effects) || []).map((one) => ({ workflow: workflowOf(wait), waitAt: stepOf(wait), ...one })),
  );
  const groups = groupBy(all, ({ workflow, waitAt, step, effect }) => [workflow, waitAt, step, effect].join('/'));
  return [...groups.values()].flatMap((same) => {
    const [first] = same.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
    return first
      ? { ...first, at: first.at === undefined ? undefined : formatInstant(first.at), count: same.length }
      : [];
  });
}

/** Operations on many waits. One that is refused holds up no other. */
@Injectable()
export class BulkService {
  constructor(
    private readonly database: Database,
    private readonly decider: Decider,
  ) {}

  async operate(workspace: string, bulk: Bulk, operation: Operation, audit: Audit): Promise<BulkDone> {
    const { all, ids: named, asOf, dryRun, cursor, ...filter } = bulk;
    const ids = named && [...new Set(named)];
    const isFiltered = all === true || Object.values(filter).some((value) => value !== undefined);
    if (isFiltered === (ids !== undefined)) {
      throw Problem.invalid([
        ids
          ? { path: 'ids', code: 'ids_and_filter', message: 'Give either ids or a filter.' }
          : { path: '', code: 'no_filter', message: 'Give a filter, or "all": true to act on every wait.' },
      ]);
    }
    const now = this.database.now();
    while (!cursor && this.database.now() <= now) await sleep(1);
    const startedAt = Math.min(now, asOf ?? now);
    const search = { ...filter, workspace };
    if (dryRun) return this.preview(searchFor(search, operation, startedAt), ids, operation, startedAt);
    const record = recordIn(audit, operation, withInstants({ all, ids, ...filter }, 'dueBefore', 'dueAfter'));
    if (!ids) return this.operateMatching(search, operation, startedAt, cursor, record);
    // Those at a lock go first here too.
    const inOrder = ids.toSorted((a, b) => Number(addressOf(b).slot === 'lock') - Number(addressOf(a).slot === 'lock'));
    const refused = refusedOf(await this.decide(workspace, inOrder, operation, record));
    return outcomeOf(ids.length - refused.length, refused);
  }

  /** Each page is a transaction of its own, so due waits are never held up for long. */
  private async operateMatching(
    filter: WaitSearch,
    operation: Operation,
    startedAt: Instant,
    cursor: string | undefined,
    record: Alongside<'operate'>,
  ): Promise<BulkDone> {
    // Those at a lock go first, or a holder that is cancelled would pass its lock to one on a later page.
    const position = decodeCursor(cursor, bulkPosition) ?? { startedAt, atLock: operation.verb === 'cancel' };
    const search = searchFor(filter, operation, position.startedAt);
    const refused: Refused[] = [];
    const deadline = performance.now() + BULK_PATIENCE_MS;
    let count = 0;
    while (performance.now() < deadline && refused.length < REFUSED_IN_AN_ANSWER) {
      const { after, atLock } = position;
      const waits = await findWaits(this.database, { ...search, after, atLock }, BULK_PAGE);
      const last = waits[BULK_PAGE - 1];
      position.after = last && [last.dueAt, last.id];
      position.atLock &&= last !== undefined;
      if (atLock && waits.length === 0) continue;
      const ids = waits.map(({ id }) => id);
      const left = refusedOf(await this.decide(filter.workspace, ids, operation, record));
      count += ids.length - left.length;
      // One that has ended meanwhile no longer matches.
      refused.push(...left.filter(({ code }) => code !== 'too_late'));
      if (!last && !atLock) return outcomeOf(count, refused);
    }
    return outcomeOf(count, refused, encodeCursor(position));
  }

  private async preview(
    search: WaitSearch,
    named: string[] | undefined,
    operation: Operation,
    asOf: Instant,
  ): Promise<BulkDone> {
    const ids = named ?? (await findWaits(this.database, search, MOST_TRIED)).map(({ id }) => id);
    const runs = ids.filter(isWaitId).map((id) => addressOf(id).owner);
    const workflows = await workflowsOf(this.database, runs);
    const workflowOf = (wait: string): string => workflows.get(addressOf(wait).owner) ?? '';
    const answers = await this.decide(search.workspace, ids, operation);
    const refused = refusedOf(answers);
    const reached = answers.flatMap(([wait, { ok }]) => (ok ? { workflow: workflowOf(wait), step: stepOf(wait) } : []));
    const triedAll = named !== undefined || ids.length < MOST_TRIED;
    const steps = triedAll
      ? [...groupBy(reached, ({ workflow, step }) => `${workflow}/${step}`).values()].flatMap((same) =>
          same.slice(0, 1).map((place) => ({ ...place, count: same.length })),
        )
      : await countBySteps(this.database, search);
    const count = steps.reduce((sum, { count }) => sum + count, triedAll ? 0 : -refused.length);
    const effects = effectsOf(answers, workflowOf);
    return { ...outcomeOf(count, refused), preview: { asOf: formatInstant(asOf), tried: ids.length, steps, effects } };
  }

  /** With nothing to record, it is a dry run. */
  private async decide(
    workspace: string,
    ids: readonly string[],
    operation: Operation,
    alongside?: Alongside<'operate'>,
  ): Promise<Answers> {
    const waits = ids.filter(isWaitId);
    const answers = await this.decider.commit(
      waits.map((wait) => ({ kind: 'operate', workspace, wait, operation, dryRun: !alongside })),
      { alongside },
    );
    const fault = answers.find((answer) => !answer.ok && !OF_ONE_WAIT.has(answer.code));
    if (fault && !fault.ok && countDone(answers) === 0) throw problemOf(fault, '');
    const byWait = new Map(waits.map((wait, index) => [wait, answers[index]]));
    return ids.map((wait) => [wait, byWait.get(wait) ?? NO_WAIT]);
  }
}
