import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DELIVERIES, newId, type SourceDelivery } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { stringifyJson } from '@morrow/json';
import { Logger, Loops, type Loop } from '@morrow/service';
import type { Outcome, SourceInput } from '@morrow/sources';
import type { Instant } from '@morrow/time';
import { storeDeliveries, type KeptDelivery } from './deliveries.store.js';

/** Well within `UNROUTED.writtenWithinMs`, for which an erasure waits. */
const PAUSE_MS = 1000;
const IDLE_MS = 3_600_000;
const REASON_LENGTH = 2000;

interface Taken extends KeptDelivery, Pick<Outcome, 'decoded'> {
  input?: SourceInput;
}

interface Pending {
  workspace: string;
  source: string;
  /** Oldest first. */
  taken: Taken[];
  refused?: KeptDelivery;
}

function madeOf({ events, failure, challenge }: Outcome): SourceDelivery {
  return {
    outcome: failure ? 'failed' : challenge ? 'challenge' : events.length > 0 ? 'mapped' : 'passed_over',
    reason: failure?.reason.slice(0, REASON_LENGTH),
    count: events.length,
    events: events.slice(0, DELIVERIES.events).map(({ id, type, subject }) => ({ id, type, subject })),
  };
}

function inputOf({ input, decoded }: Taken): SourceDelivery['input'] {
  if (!input) return undefined;
  const { body, key } = decoded ?? { body: input.body?.toString() ?? null, key: input.key?.toString() ?? null };
  const { headers, query, timestamp } = input;
  return { body: stringifyJson(body), key: key === null ? undefined : stringifyJson(key), headers, query, timestamp };
}

/** The newest have their input for as long as there is room, so that a flood writes little. */
function toKeep({ taken, refused }: Pending): KeptDelivery[] {
  let room: number = DELIVERIES.bytes;
  const kept = taken.toReversed().map((each): KeptDelivery => {
    const input = (each.input?.body?.length ?? 0) > room ? undefined : inputOf(each);
    const bytes = input ? Buffer.byteLength(JSON.stringify(input)) : Infinity;
    if (bytes > room) return each;
    room -= bytes;
    return { ...each, delivery: { ...each.delivery, input } };
  });
  return refused ? [...kept, refused] : kept;
}

/** Keeps the last deliveries of each source. They wait in memory for a moment, and a crash loses those. */
@Injectable()
export class Deliveries implements OnApplicationBootstrap, OnModuleDestroy {
  private pending = new Map<string, Pending>();
  private loop?: Loop;
  private isIdle = false;

  constructor(
    private readonly database: Database,
    private readonly loops: Loops,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = this.loops.start('deliveries', async () => {
      this.isIdle = this.pending.size === 0;
      if (this.isIdle) return IDLE_MS;
      await this.write();
      return PAUSE_MS;
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.write();
  }

  /** To be called once what was made of it is durable. */
  note(workspace: string, source: string, at: Instant, input: SourceInput, outcome: Outcome): void {
    const { taken } = this.pendingOf(workspace, source);
    const fits = (input.body?.length ?? 0) <= DELIVERIES.bytes;
    const id = newId(this.database.now());
    taken.push({ id, at, delivery: madeOf(outcome), ...(fits && { input, decoded: outcome.decoded }) });
    if (taken.length > DELIVERIES.kept) taken.shift();
  }

  /** Nothing of the request is kept, since anybody may have sent it. */
  noteRefusal(workspace: string, source: string, at: Instant, reason: string): void {
    const delivery: SourceDelivery = { outcome: 'refused', reason, count: 0, events: [] };
    this.pendingOf(workspace, source).refused = { id: newId(at), at, delivery };
  }

  private pendingOf(workspace: string, source: string): Pending {
    const name = `${workspace}/${source}`;
    const pending = this.pending.get(name) ?? { workspace, source, taken: [] };
    this.pending.set(name, pending);
    if (this.isIdle) this.loop?.wake();
    return pending;
  }

  /** What cannot be written is given up. */
  private async write(): Promise<void> {
    const all = [...this.pending.values()];
    this.pending = new Map();
    for (const pending of all) {
      const { workspace, source } = pending;
      const kept = toKeep(pending);
      await this.database
        .transaction((tx) => storeDeliveries(tx, workspace, source, kept), { keyed: true })
        .catch((err: unknown) => this.logger.warn({ err, workspace, source }, 'Deliveries were not recorded'));
    }
  }
}
