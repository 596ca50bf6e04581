import { Controller, Get, Query, type OnApplicationBootstrap } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import {
  foldAllTallies,
  foldTallies,
  MINUTES_KEPT_MS,
  PRESENT,
  readCounts,
  SPANS_MS,
  type Period,
  type Sum,
} from '@morrow/catalog';
import type { RunStatus } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Allow, Caller, Loops, Problem, Returns, type Principal } from '@morrow/service';
import { formatInstant, type Instant } from '@morrow/time';
import { DAY_MS } from '../history/days.js';
import { inSnapshot } from '../history/history.reader.js';
import { percentile } from './lateness.js';
import { statsQuery, statsSchema, type Stats, type StatsBucket, type StatsQuery } from './stats.schema.js';

const MOST_BUCKETS = 1500;
const FOLD_EVERY_MS = 2000;

@ApiTags('Statistics')
@Controller('v1/stats')
export class StatsController implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly loops: Loops,
  ) {}

  onApplicationBootstrap(): void {
    this.loops.start('log-statistics', async () =>
      (await this.database.transaction(foldTallies)) ? 0 : FOLD_EVERY_MS,
    );
  }

  @Get()
  @Allow('viewer')
  @ApiOperation({ summary: 'Count runs, errors and lateness over time' })
  @Returns(statsSchema)
  async read(@Caller() { workspace }: Principal, @Query({ schema: statsQuery }) query: StatsQuery): Promise<Stats> {
    const { bucket, ...period } = periodOf(query, this.database.now());
    const { from, to, spanMs } = period;
    await foldAllTallies(this.database);
    const [sums, present] = await inSnapshot(this.database, (tx) =>
      Promise.all([
        readCounts(tx, period, workspace, query.workflow),
        readCounts(tx, PRESENT, workspace, query.workflow),
      ]),
    );
    const buckets = Array.from({ length: (to - from) / spanMs }, (): Sum[] => []);
    for (const sum of sums) buckets[(sum.at - from) / spanMs]?.push(sum);
    const whole = summarise(sums);
    return {
      from: formatInstant(from),
      to: formatInstant(to),
      bucket,
      ...whole,
      runs: { running: total(present, 'running'), waiting: total(present, 'waiting'), ...whole.runs },
      buckets: buckets.map((inside, index) => ({ at: formatInstant(from + index * spanMs), ...summarise(inside) })),
    };
  }
}

function periodOf(query: StatsQuery, now: Instant): Period & Pick<Stats, 'bucket'> {
  const { to: end = now + 1, from: start = end - DAY_MS } = query;
  const hasMinutes = start >= now - MINUTES_KEPT_MS;
  const coarse = end - start <= 8 * DAY_MS ? 'hour' : 'day';
  const bucket = query.bucket ?? (hasMinutes && end - start <= 6 * SPANS_MS.hour ? 'minute' : coarse);
  const spanMs = SPANS_MS[bucket];
  const from = Math.floor(start / spanMs) * spanMs;
  const to = Math.ceil(end / spanMs) * spanMs;
  const refusal = (path: string, code: string, message: string): Problem => Problem.invalid([{ path, code, message }]);
  if (start >= end) throw refusal('from', 'bad_period', 'Must be before `to`.');
  if (bucket === 'minute' && !hasMinutes)
    throw refusal('bucket', 'not_kept', 'Minutes are kept for two days. Ask for hours.');
  if ((to - from) / spanMs > MOST_BUCKETS) {
    throw refusal(
      'bucket',
      'too_many',
      `A period may have ${MOST_BUCKETS} buckets at most. Shorten it, or widen them.`,
    );
  }
  return { bucket, spanMs, from, to };
}

const total = (sums: readonly Sum[], wanted: RunStatus | 'started'): number =>
  sums.reduce((sum, { metric, count }) => (metric === wanted ? sum + count : sum), 0);

function summarise(sums: readonly Sum[]): Omit<StatsBucket, 'at'> {
  const runs = {
    completed: total(sums, 'completed'),
    completed_with_errors: total(sums, 'completed_with_errors'),
    cancelled: total(sums, 'cancelled'),
    timed_out: total(sums, 'timed_out'),
  };
  const bins = new Map<number, number>();
  let waits = 0;
  for (const { metric, count } of sums) {
    const bin = Number(metric);
    if (Number.isNaN(bin)) continue;
    bins.set(bin, (bins.get(bin) ?? 0) + count);
    waits += count;
  }
  return {
    runs,
    started: total(sums, 'started'),
    errors: runs.completed_with_errors + runs.timed_out,
    lateness: { count: waits, p50Ms: percentile(bins, 0.5), p99Ms: percentile(bins, 0.99) },
  };
}
