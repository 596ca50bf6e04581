import type { DeadLetter } from '@morrow/contracts';
import { isTransient, type Database, type Tx } from '@morrow/database';
import { reasonOf, TooMuchWork, Unavailable } from '../errors.js';
import type { BusLogger } from '../logger.js';
import type { Channel, ConsumeOptions, EventRecord, Handler } from '../messages/batch.js';
import type { Chunk } from '../messages/chunk.js';
import { eventDeadLetter, messageDeadLetter, recordDeadLetter } from '../messages/dead-letter.js';
import { park } from '../messages/parked.store.js';
import { SharedWork } from '../sharing/shared-work.js';
import { backoffMs, isNoteworthy, rest } from '../waiting.js';
import { guardAgainstCrash } from './crash-guard.js';
import { Gathering } from './gathering.js';
import { Splitter } from './splitter.js';

export const BATCH_BYTES = 4 * 1024 * 1024;
/** A larger batch outlives the young heap, and keeps due calls in the same process waiting. */
const BATCH_MESSAGES = 250;
/** A batch that fails after this long may have run into one of Postgres's timeouts, and at its size would again. */
const TOO_SLOW_MS = 14_000;
const RESTING_MS = 50;

export interface ConsumerContext {
  database: Database;
  logger: BusLogger;
  sendDeadLetter(tx: Tx, letter: DeadLetter): void;
}

export interface Subscription extends ConsumeOptions<unknown> {
  handler: Handler<unknown>;
}

type Step = (tx: Tx) => Promise<unknown>;

interface Delivery {
  message: unknown;
  bytes: number;
  /** It was written before this process started, and so may be why the last one ended. */
  isOld: boolean;
  /** Commits with it. */
  finish?: Step;
}

/** What a handler asked for. */
interface Sequel {
  isUnfinished?: true;
  rests?: () => boolean;
}

const sizeOf = (part: readonly Delivery[]): number => part.reduce((sum, { bytes }) => sum + bytes, 0);

/**
 * Puts messages through a handler until each is handled or set aside. Workspaces take turns, a transaction at a time,
 * and those with few messages share one.
 */
export class BatchConsumer {
  readonly maxBatch: number;
  /** When a transaction last committed, by the monotonic clock. */
  advancedAt = 0;
  private readonly startedAt: number;
  private readonly gathering: Gathering;
  private readonly splitter: Splitter;
  private readonly turns = new SharedWork<Delivery[], Sequel>((parts) => this.commit(parts));

  constructor(
    private readonly channel: Channel,
    readonly subscription: Subscription,
    private readonly context: ConsumerContext,
  ) {
    this.maxBatch = subscription.maxBatch ?? BATCH_MESSAGES;
    this.startedAt = context.database.now();
    this.gathering = new Gathering(subscription.gatherMs ?? 0);
    this.splitter = new Splitter(this.maxBatch);
  }

  /** `finish` commits with the last of the work. Rejects only when the signal aborts, between two transactions. */
  async consume(workspace: string, chunks: readonly Chunk[], signal: AbortSignal, finish?: Step): Promise<void> {
    const { database } = this.context;
    for (const { unreadable } of chunks) {
      if (!unreadable || this.channel === 'events') continue;
      const { payload, reason } = unreadable;
      await this.setAside(recordDeadLetter(this.channel, payload, reason, database.now()), signal);
    }
    const lists = this.listsOf(chunks);
    const last = lists.at(-1)?.at(-1);
    if (last) last.finish = finish;
    else if (finish) await this.persist(() => database.transaction(finish), signal);
    for (const list of lists) {
      await this.splitter.run(workspace, list, {
        work: (part, load) => this.handle(part, load, signal),
        // One failure alone may be a race lost to another transaction, such as on a unique key.
        onFault: (delivery) =>
          this.handle([delivery], Infinity, signal).catch((error: unknown) =>
            this.setAside(this.letterFor(delivery, reasonOf(error)), signal, delivery.finish, error),
          ),
      });
    }
  }

  /** How long to let messages gather before taking the next batch. */
  pauseMs(): number {
    return this.gathering.pauseMs(performance.now());
  }

  /** Each list is within `BATCH_BYTES`. */
  private listsOf(chunks: readonly Chunk[]): Delivery[][] {
    const lists: Delivery[][] = [];
    let listBytes = Infinity;
    for (const { messages, bytes: all, writtenAt = Infinity } of chunks) {
      const [bytes, isOld] = [all / messages.length, writtenAt < this.startedAt];
      for (const message of messages) {
        if ((listBytes += bytes) > BATCH_BYTES) {
          lists.push([]);
          listBytes = bytes;
        }
        lists.at(-1)?.push({ message, bytes, isOld, finish: undefined });
      }
    }
    return lists;
  }

  private async handle(part: Delivery[], load: number, signal: AbortSignal): Promise<void> {
    const old = part.filter(({ isOld }) => isOld).map((delivery) => this.letterFor(delivery, '').id);
    let sequel: Sequel = {};
    const takeTurn = async (isSuspect: boolean): Promise<void> => {
      // Only one of those that shared an unfinished transaction has more to do.
      const isAlone = isSuspect || sequel.isUnfinished;
      sequel = await this.turns.run(part, isAlone ? Infinity : Math.max(load, sizeOf(part) / BATCH_BYTES), signal);
    };
    const attempt = (): Promise<void> =>
      old.length > 0 ? guardAgainstCrash(this.context.database, old, takeTurn) : takeTurn(false);
    do await this.persist(attempt, signal);
    while (sequel.isUnfinished);
    while (sequel.rests?.() && !signal.aborted) {
      await rest(RESTING_MS, signal);
      this.advancedAt = performance.now();
    }
  }

  private async commit(parts: readonly Delivery[][]): Promise<Sequel[]> {
    const { handler, isAwaited } = this.subscription;
    const deliveries = parts.flat();
    const messages = deliveries.map(({ message }) => message);
    const beganAt = performance.now();
    const isFull = messages.length >= this.maxBatch || sizeOf(deliveries) >= BATCH_BYTES / 2;
    this.gathering.began(messages.length, isFull || (!!isAwaited && messages.some(isAwaited)), beganAt);
    const sequel: Sequel = {};
    const work = async (tx: Tx): Promise<void> => {
      const again = (): void => void (sequel.isUnfinished = true);
      await handler({ messages, tx, again, restWhile: (holds) => (sequel.rests = holds) });
      if (!sequel.isUnfinished) for (const { finish } of deliveries) if (finish) tx.beforeCommit(() => finish(tx));
    };
    try {
      await this.context.database.transaction(work, { keyed: true });
    } catch (error) {
      const isTooSlow = messages.length > 1 && performance.now() - beganAt > TOO_SLOW_MS;
      throw isTooSlow ? new TooMuchWork(messages.length) : error;
    }
    this.advancedAt = performance.now();
    return parts.map(() => sequel);
  }

  private letterFor({ message }: Delivery, reason: string): DeadLetter {
    const now = this.context.database.now();
    return this.channel === 'events'
      ? eventDeadLetter(message as EventRecord, reason, now)
      : messageDeadLetter(this.channel, message, reason, now);
  }

  /** A dead letter that fails in its turn is parked in a table, since sending it again would never end. */
  private async setAside(letter: DeadLetter, signal: AbortSignal, finish?: Step, error?: unknown): Promise<void> {
    const { database, logger } = this.context;
    const parked = this.channel === 'dead-letters';
    const work = async (tx: Tx): Promise<void> => {
      await (parked ? park(tx, letter) : this.context.sendDeadLetter(tx, letter));
      await finish?.(tx);
    };
    await this.persist(() => database.transaction(work), signal);
    this.advancedAt = performance.now();
    logger.error(
      { topic: this.channel, deadLetter: letter.id, reason: letter.reason, err: error },
      parked ? 'A dead letter could not be handled and is kept in messaging.parked' : 'A message was set aside',
    );
  }

  /** Tries again after a passing fault. */
  private async persist(work: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        return void (await work());
      } catch (error) {
        if (!isTransient(error)) throw error;
        if (isNoteworthy(failures)) {
          this.context.logger.warn({ topic: this.channel, reason: reasonOf(error) }, 'A batch will be tried again');
        }
        await rest(backoffMs(failures), signal);
      }
    }
    throw new Unavailable('The consumer has stopped.', { cause: signal.reason });
  }
}
