import { Injectable } from '@nestjs/common';
import { DUE_SPAN, foldAllTallies, PRESENT, readCounts, SPANS_MS } from '@morrow/catalog';
import { groupBy } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { formatInstant, type Instant } from '@morrow/time';
import type { Forecast, ForecastQuery } from './wait.schema.js';
import { countWaits, MOST_COUNTED } from './waits.store.js';

const OVERDUE_MS = 5000;

const sumOf = (rows: readonly { count: number }[]): number => rows.reduce((sum, { count }) => sum + count, 0);

@Injectable()
export class WaitsService {
  constructor(private readonly database: Database) {}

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
