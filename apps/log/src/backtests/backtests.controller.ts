import type { Server } from 'node:http';
import { getHeapStatistics } from 'node:v8';
import { Controller, Post, Query } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Catalog } from '@morrow/catalog';
import { LIMITS, type MorrowEvent } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { awaited, backtest, castOf, WHOLE_RUN, type Finding, type Slices, type Workspace } from '@morrow/engine';
import {
  Accepts,
  Allow,
  Caller,
  CallerGone,
  Problem,
  RawBody,
  Returns,
  textOf,
  Turns,
  type Principal,
} from '@morrow/service';
import { formatInstant, type Instant } from '@morrow/time';
import { readWorkflow, type WorkflowDocument } from '@morrow/workflow';
import { CredentialsService } from '../masking/credentials.service.js';
import type { Mask } from '../masking/mask.js';
import {
  backtestQuery,
  backtestSchema,
  draftSchema,
  type Backtest,
  type BacktestQuery,
  type Difference,
} from './backtest.schema.js';
import { ExampleViews } from './example.view.js';
import { isComplete, notesOn } from './notes.js';
import { readGaps, readVersion, recordsOf } from './records.store.js';
import { readSince } from './since.js';

/** From the request on, turn included: a proxy may cut one that has been silent for a minute. */
const LONGEST_MS = 50_000;
const PATIENCE_MS = 25_000;
/** In a small container, the heap is small too. */
const MOST_BYTES = Math.min(400 * 1024 * 1024, 0.6 * getHeapStatistics().heap_size_limit);

interface Asked {
  workspace: Workspace;
  draft: WorkflowDocument;
  since: Instant;
  now: Instant;
  deadline: number;
}

@ApiTags('Simulations')
@Controller('v1/backtests')
export class BacktestsController {
  private readonly turns = new Turns('backtests', PATIENCE_MS);

  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    private readonly credentials: CredentialsService,
    private readonly host: HttpAdapterHost,
  ) {}

  /** A draft's tokens and conditions see the events unmasked, so this is only for those who could publish it. */
  @Post()
  @Allow('admin')
  @ApiOperation({
    summary: 'Play recorded events through a draft and the published version, and compare their calls',
    description: 'Nothing is sent or stored.',
  })
  @Accepts(draftSchema, 'application/json', 'application/yaml')
  @Returns(backtestSchema)
  async backtest(
    @Caller() { workspace: name }: Principal,
    @Query({ schema: backtestQuery }) query: BacktestQuery,
    @RawBody() body: Buffer,
    @CallerGone() gone: AbortSignal,
  ): Promise<Backtest> {
    const [now, deadline] = [this.database.nowAtMost(), performance.now() + LONGEST_MS];
    if (body.length > LIMITS.workflowBytes) {
      throw new Problem(413, 'too_large', `A workflow may be ${LIMITS.workflowBytes / 1024} KiB at most.`);
    }
    // As it sends nothing, it may name services, topics and secrets that are yet to be set up.
    const { settings, topicPrefix } = await this.catalog.checkOptions(name);
    const checked = readWorkflow(textOf(body), { settings, topicPrefix });
    if (!checked.ok) throw Problem.invalid(checked.errors);
    const workspace = (await this.catalog.latest()).get(name);
    if (!workspace) throw new Problem(404, 'not_found', 'The workspace is gone.');
    const since = readSince(query.since, now, workspace.settings);
    return this.turns.take(this.play({ workspace, draft: checked.document, since, now, deadline }), gone);
  }

  private *play({ workspace, draft, since, now, deadline }: Asked): Slices<Backtest> {
    const { database } = this;
    const server = this.host.httpAdapter.getHttpServer() as Server;
    const beganAt = performance.now();
    const cast = yield* awaited(
      castOf(workspace, draft, (name, version) => readVersion(database, { workspace: workspace.name, name, version })),
    );
    const played = yield* backtest({
      workspace,
      cast,
      since,
      until: now,
      records: recordsOf(database, workspace.name, { from: since, to: now }),
      timeSpent() {
        // A process that is stopping waits for its requests, but not for as long as this may take.
        if (!server.listening) throw new Problem(503, 'unavailable', 'The server is stopping. Try again.');
        return (performance.now() - beganAt) / (deadline - beganAt);
      },
      mostBytes: MOST_BYTES,
    });
    // Afterwards, since events that no workflow cares for may have made room for others meanwhile.
    const gaps = yield* awaited(readGaps(database, workspace.name, since, cast.types));
    const { runs, calls, unchanged, all } = played.findings;
    const differences = yield* this.differencesIn(workspace.name, all);
    const notes = notesOn({ workspace, cast, gaps, played, now });
    const counts = { unchanged, added: 0, dropped: 0, moved: 0, changed: 0, broken: 0, mended: 0 };
    for (const { kind, count } of differences) counts[kind] += count;
    return {
      workflow: draft.name,
      version: workspace.workflows.get(draft.name)?.version ?? null,
      timezone: workspace.settings.timezone ?? 'UTC',
      since: formatInstant(since),
      until: formatInstant(played.until),
      complete: isComplete(notes),
      events: played.events,
      runs,
      calls,
      counts,
      differences,
      notes,
    };
  }

  private *differencesIn(workspace: string, findings: readonly Finding[]): Slices<Difference[]> {
    const views = new ExampleViews((event) => this.maskBehind(workspace, event));
    const differences: Difference[] = [];
    for (const { kind, step, examples, ...finding } of findings) {
      if (kind === 'failing') continue;
      const shown = [];
      for (const example of examples) shown.push(yield* views.of(example, kind === 'changed'));
      differences.push({ kind, step: step === WHOLE_RUN ? null : step, ...finding, examples: shown });
    }
    return differences;
  }

  /** That of a run which the event has started, and which has done nothing yet. */
  private maskBehind(workspace: string, event: MorrowEvent): Promise<Mask> {
    const run = {
      id: '',
      workflow: '',
      version: 0,
      eventId: event.id,
      eventType: event.type,
      timezone: 'UTC',
      startedAt: 0,
    };
    const story = { run: { ...run, status: 'running' as const, notes: [] }, event, steps: [], attempts: [] };
    return this.credentials.maskFor(this.database, { ...story, workspace, spilled: false, isOpen: false });
  }
}
