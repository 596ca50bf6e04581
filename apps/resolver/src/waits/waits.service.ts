import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { DUE_SPAN, foldAllTallies, PRESENT, readCounts, SPANS_MS, withInstants, type Audit } from '@morrow/catalog';
import { groupBy, isId } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { addressOf, type Operation } from '@morrow/engine';
import { decodeCursor, encodeCursor, keyText, Problem } from '@morrow/service';
import { formatInstant, type Instant } from '@morrow/time';
import { z } from 'zod';
import { Decider, type Alongside } from '../deciding/decider.service.js';
import { problemOf } from '../refusal.problem.js';
import type { Bulk, BulkDone, Forecast, ForecastQuery } from './wait.schema.js';
import { countWaits, findWaits, MOST_COUNTED } from './waits.store.js';

const BULK_PAGE = 250;
const BULK_PATIENCE_MS = 15_000;
const OVERDUE_MS = 5000;

export const waitPosition = z.tuple([z.int(), keyText.refine((id) => isId(addressOf(id).owner))]);
const bulkPosition = z.object({ startedAt: z.int(), after: waitPosition.optional(), atLock: z.boolean().optional() });

const sumOf = (rows: readonly { count: number }[]): number => rows.reduce((sum, { count }) => sum + count, 0);

const countDone = (answers: readonly { ok: boolean }[]): number => answers.filter(({ ok }) => ok).length;

export const recordIn =
  (audit: Audit, operation: Operation, filter?: object): Alongside<'operate'> =>
  (tx, answers) =>
    audit.record(tx, {
      filter,
      count: countDone(answers),
      details: operation.verb === 'reschedule' ? operation.timing : undefined,
    });

@Injectable()
export class WaitsService {
  constructor(
    private readonly database: Database,
    private readonly decider: Decider,
  ) {}

  /** Each page is a transaction of its own, so due waits are never held up for long. */
  async operateAll(
    workspace: string,
    { all, cursor, ...filter }: Bulk,
    operation: Operation,
    audit: Audit,
  ): Promise<BulkDone> {
    if (!all && Object.values(filter).every((value) => value === undefined)) {
      throw Problem.invalid([
        { path: '', code: 'no_filter', message: 'Give a filter, or "all": true to act on every wait.' },
      ]);
    }
    const cancels = operation.verb === 'cancel';
    // Those at a lock go first, or a holder that is cancelled would pass its lock to one on a later page.
    const position = decodeCursor(cursor, bulkPosition) ?? { startedAt: this.database.now(), atLock: cancels };
    // What this request itself creates or moves must fall after its start, and so outside its filter.
    while (!cursor && this.database.now() <= position.startedAt) await sleep(1);
    const untouched =
      operation.verb === 'reschedule' ? { armedBy: position.startedAt } : { createdBy: position.startedAt };
    let count = 0;
    for (const deadline = performance.now() + BULK_PATIENCE_MS; performance.now() < deadline;) {
      const { after, atLock } = position;
      const waits = await findWaits(
        this.database,
        { ...filter, ...untouched, workspace, after, atLock, withoutHeld: !cancels },
        BULK_PAGE,
      );
      const last = waits[BULK_PAGE - 1];
      position.after = last && [last.dueAt, last.id];
      position.atLock &&= last !== undefined;
      if (atLock && waits.length === 0) continue;
      const answers = await this.decider.commit(
        waits.map(({ id }) => ({ kind: 'operate', workspace, wait: id, operation })),
        { alongside: recordIn(audit, operation, withInstants({ all, ...filter }, 'dueBefore', 'dueAfter')) },
      );
      const refusal = answers.find((answer) => !answer.ok && answer.code !== 'too_late');
      if (refusal && !refusal.ok) throw problemOf(refusal, '');
      count += countDone(answers);
      if (!last && !atLock) return { count, next: null };
    }
    return { count, next: encodeCursor(position) };
  }

  /** From counts that are kept by the hour and by the step. Only what those cannot tell is counted in the rows. */
  async forecast(workspace: string, { workflow, hours }: ForecastQuery): Promise<Forecast> {
    const { database } = this;
    await foldAllTallies(database);
    const now = database.now();
    const hourOf = (at: Instant): Instant => at - (at % SPANS_MS.hour);
    const [from, overdueAt] = [hourOf(now), now - OVERDUE_MS];
    const [present, byHour, lately, held] = await Promise.all([
      readCounts(database, PRESENT, workspace, workflow),
      readCounts(database, { spanMs: DUE_SPAN, from: 0, to: from + hours * SPANS_MS.hour }, workspace, workflow),
      countWaits(database, { workspace, workflow, dueAfter: hourOf(overdueAt) - 1, dueBefore: overdueAt }, false),
      countWaits(database, { workspace, workflow }, true),
    ]);
    const armed = present.flatMap(({ metric, count }) =>
      metric.startsWith('at ') ? { step: metric.slice(3), count } : [],
    );
    const steps = [...groupBy([...armed, ...held], ({ step }) => step)].map(([step, own]) => ({
      step,
      count: sumOf(own),
    }));
    const overdue = sumOf(byHour.filter(({ at }) => at < hourOf(overdueAt))) + sumOf(lately);
    const counts = new Map(byHour.map(({ at, count }) => [at, count]));
    counts.set(from, Math.max(0, sumOf(byHour.filter(({ at }) => at <= from)) - overdue));
    return {
      waiting: sumOf(steps),
      overdue,
      partial: Math.max(sumOf(lately), sumOf(held)) >= MOST_COUNTED,
      hours: Array.from({ length: hours }, (_, hour) => from + hour * SPANS_MS.hour).map((at) => ({
        at: formatInstant(at),
        count: counts.get(at) ?? 0,
      })),
      steps: workflow === undefined ? undefined : steps.filter(({ count }) => count > 0),
    };
  }
}
