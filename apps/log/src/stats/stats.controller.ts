import { Controller, Get, Query, type OnApplicationBootstrap } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { foldAllTallies, foldTallies, PRESENT, readCounts, type Sum } from '@morrow/catalog';
import { groupBy, type RunStatus } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Allow, Caller, Loops, Returns, type Principal } from '@morrow/service';
import { formatInstant } from '@morrow/time';
import { inSnapshot } from '../history/history.reader.js';
import { percentile } from './lateness.js';
import { periodOf } from './period.js';
import { statsQuery, statsSchema, type Stats, type StatsBucket, type StatsQuery } from './stats.schema.js';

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
    const { bucket, starts, startOf, ...period } = periodOf(query, this.database.now());
    const { from, to } = period;
    await foldAllTallies(this.database);
    const [sums, present] = await inSnapshot(this.database, (tx) =>
      Promise.all([
        readCounts(tx, period, workspace, query.workflow),
        readCounts(tx, PRESENT, workspace, query.workflow),
      ]),
    );
    const buckets = groupBy(sums, ({ at }) => String(startOf(at)));
    const whole = summarise(sums);
    return {
      from: formatInstant(from),
      to: formatInstant(to),
      bucket,
      ...whole,
      runs: { running: total(present, 'running'), waiting: total(present, 'waiting'), ...whole.runs },
      buckets: starts.map((at) => ({ at: formatInstant(at), ...summarise(buckets.get(String(at)) ?? []) })),
    };
  }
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
