import type {
  AcceptedEvents,
  ActionsReplayed,
  LoggedEvent,
  NewEvent,
  ReplayFilter,
  RunResume,
  RunsMove,
  RunsResume,
  ScheduledCall,
} from './api.generated.js';
import { batchesOf, identified, type Batch, type Events } from './batches.js';
import { MorrowError, SendError } from './errors.js';
import { stringifyJson } from './json.js';
import { Pauses } from './pauses.js';
import { repairAll, type Repaired } from './repairs.js';
import type { AnswerOf, Arguments, BodyOf, ItemOf, PagedRoute, QueryOf, Requester, Route } from './route.js';
import { Transport, type ClientOptions, type Exchange, type Tagged } from './transport.js';
import { Waits } from './waits.js';

interface Abortable {
  signal?: AbortSignal;
}

const FOLLOW_EVERY_MS = 500;
const FOLLOWED_AT_ONCE = 1000;

export type Replayed = Omit<ActionsReplayed, 'next'>;

export class Morrow implements Requester {
  readonly waits: Waits = new Waits(this);
  readonly pauses: Pauses = new Pauses(this);
  private readonly transport: Transport;

  constructor(options: ClientOptions) {
    this.transport = new Transport(options);
  }

  /** Calls any route, as in `request('GET /v1/runs/{id}', { params: { id } })`. Only a GET is tried again. */
  request<R extends Route>(route: R, ...[input]: Arguments<R>): Promise<AnswerOf<R>> {
    return this.transport.exchange(route, input ?? {}) as Promise<AnswerOf<R>>;
  }

  /** As `request`, with the ETag of a workflow, a source, a secret or the settings. A write takes it as `ifMatch`. */
  tagged<R extends Route>(route: R, ...[input]: Arguments<R>): Promise<Tagged<AnswerOf<R>>> {
    return this.transport.tagged(route, input ?? {}) as Promise<Tagged<AnswerOf<R>>>;
  }

  /** Every item of a list, a page being read only when it is reached. */
  async *items<R extends PagedRoute>(route: R, ...[input]: Arguments<R>): AsyncGenerator<ItemOf<R>> {
    const first = (input ?? {}) as Exchange;
    let { query } = first;
    for (;;) {
      const page = (await this.transport.exchange(route, { ...first, query })) as {
        items: ItemOf<R>[];
        next: string | null;
      };
      yield* page.items;
      if (!page.next) return;
      query = { ...query, cursor: page.next };
    }
  }

  /**
   * Sends one event or any number of them, in order, and resolves once all are stored.
   * @throws SendError
   */
  async send(events: NewEvent | Events, { signal }: Abortable = {}): Promise<AcceptedEvents> {
    if (!(Symbol.iterator in events || Symbol.asyncIterator in events)) {
      const event = identified(events);
      return this.post({ events: [event], text: stringifyJson(event) }, 0, signal);
    }
    const ids: string[] = [];
    for await (const accepted of this.sendBatches(events as Events, { signal })) ids.push(...accepted);
    return { ids };
  }

  /** The same in constant memory: yields the ids of each batch once it is stored. */
  async *sendBatches(events: Events, { signal }: Abortable = {}): AsyncGenerator<string[]> {
    let accepted = 0;
    for await (const batch of batchesOf(events)) {
      const { ids } = await this.post(batch, accepted, signal);
      accepted += ids.length;
      yield ids;
    }
  }

  /** The newest `limit` events, oldest first, and then every event and later effect as it is recorded, until the signal aborts. */
  async *followEvents(
    query: QueryOf<'GET /v1/event-log/tail'> = {},
    { signal }: Abortable = {},
  ): AsyncGenerator<LoggedEvent> {
    for (;;) {
      const { items, cursor, more } = await this.request('GET /v1/event-log/tail', { query, signal });
      yield* items;
      query = { ...query, cursor, limit: FOLLOWED_AT_ONCE };
      if (!more) await new Promise((resolve) => setTimeout(resolve, FOLLOW_EVERY_MS));
    }
  }

  /** Schedules one action. The same call again changes nothing; another under the same key replaces it. */
  later(key: string, call: BodyOf<'PUT /v1/later/{key}'>, { signal }: Abortable = {}): Promise<ScheduledCall> {
    const exchange = { params: { key }, body: call, signal, repeatable: true };
    return this.transport.exchange('PUT /v1/later/{key}', exchange) as Promise<ScheduledCall>;
  }

  cancelLater(key: string, { signal }: Abortable = {}): Promise<ScheduledCall> {
    return this.request('DELETE /v1/later/{key}', { params: { key }, signal });
  }

  /** Replays the failed actions that match, or with `{ all: true }` all of them, and tells which were held back. */
  async replayAll(filter: Omit<ReplayFilter, 'cursor'>, { signal }: Abortable = {}): Promise<Replayed> {
    const total: Replayed = { replayed: 0, held: [] };
    let cursor: string | undefined;
    do {
      const page = await this.request('POST /v1/actions/replay', {
        body: { asOf: total.asOf, ...filter, cursor },
        signal,
      });
      if (page.asOf) total.asOf = page.asOf;
      total.replayed += page.replayed;
      total.held.push(...page.held);
      cursor = page.next ?? undefined;
    } while (cursor);
    return total;
  }

  /** Moves a workflow's unfinished runs to another version, by default the newest, and tells which stay where they are. */
  moveRuns(name: string, move: Omit<RunsMove, 'cursor'> = {}, { signal }: Abortable = {}): Promise<Repaired> {
    return repairAll((cursor) =>
      this.request('POST /v1/workflows/{name}/migrate', { params: { name }, body: { ...move, cursor }, signal }),
    );
  }

  /** Takes a run that ended with errors up again. One that cannot go on is refused with the code `not_resumable`. */
  resume(id: string, how: RunResume = {}, { signal }: Abortable = {}): Promise<Repaired> {
    return repairAll(() => this.request('POST /v1/runs/{id}/resume', { params: { id }, body: how, signal }));
  }

  /** The same for the runs that match, or with `{ all: true }` for all of them. */
  resumeAll(filter: Omit<RunsResume, 'cursor'>, { signal }: Abortable = {}): Promise<Repaired> {
    return repairAll((cursor) => this.request('POST /v1/runs/resume', { body: { ...filter, cursor }, signal }));
  }

  private async post({ events, text }: Batch, accepted: number, signal?: AbortSignal): Promise<AcceptedEvents> {
    try {
      const exchange = { body: text, contentType: 'application/json', signal, repeatable: true };
      return (await this.transport.exchange('POST /v1/events', exchange)) as AcceptedEvents;
    } catch (error) {
      throw error instanceof MorrowError ? new SendError(error, accepted, events) : error;
    }
  }
}
