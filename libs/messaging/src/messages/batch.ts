import type { Messages, Topic } from '@morrow/contracts';
import type { Tx } from '@morrow/database';

/**
 * What a handler is given. It runs inside `tx` and may be run again, so it changes memory only in `tx.afterCommit`
 * and never changes the messages.
 */
export interface Batch<M> {
  readonly messages: readonly M[];
  readonly tx: Tx;
  /** What it did commits, and it is then given the same messages again, to go on with. */
  readonly again: () => void;
  /** After the commit, its workspaces' next batch waits for as long as this holds. */
  readonly restWhile: (holds: () => boolean) => void;
}

export type Handler<M> = (batch: Batch<M>) => Promise<void>;

/** What decides whether a message may go ahead of its workspace's backlog. */
export interface Standing {
  /** Only those of a kind that is rare in the backlog do. */
  kind: string;
  /** None passes a message with which it has one of these in common. */
  ties: string[];
}

export interface ConsumeOptions<M = never> {
  /** Under load, the least time from one batch to the next, unless a full one is waiting. */
  gatherMs?: number;
  /** No time is spent gathering after such a message, since the next may depend on it. */
  isAwaited?: (message: M) => boolean;
  maxBatch?: number;
  /** Lets messages overtake. The handler gets those twice: early, and in their place. */
  standingOf?: (message: M) => Standing;
}

/** A topic of a workspace's own, as one of its sources reads it. */
export interface SourceTopic {
  workspace: string;
  source: string;
  topic: string;
  from: 'latest' | 'earliest';
  /** When the source began to read it. With another instant it begins anew. */
  since: number;
}

export interface SourceReading extends SourceTopic {
  /** Why it may not be read at present. */
  objection?: string;
  /** Comes before the handler, outside any transaction. The records wait for as long as it fails. */
  prepare(records: readonly EventRecord[]): Promise<void>;
}

/** A record of a workspace's public topic or of a source's, as its producer wrote it. */
export interface EventRecord {
  workspace: string;
  topic: string;
  partition: number;
  offset: number;
  /** With the place, it tells the record from one in a topic that was deleted and made again. */
  timestamp: number;
  acceptedAt: number;
  /** The broker stamped it, so it is accepted at the same instant however often it is read. */
  hasAppendTime?: boolean;
  /** Why the batch that this stands for could not be read. */
  unreadable?: string;
  of?: Pick<SourceTopic, 'source' | 'since'>;
  key?: Buffer;
  headers: Record<string, string>;
  value: Buffer | null;
}

/** An inner topic, or `events` for all the public ones and those of sources. */
export type Channel = Topic | 'events';
export type MessageOf<S extends Channel> = S extends Topic ? Messages[S] : EventRecord;
