import type { MorrowEvent } from './event.js';

/** How many a source keeps, how much of their input one write may have, and how many of its events each names. */
export const DELIVERIES = { kept: 20, bytes: 128 * 1024, events: 5 } as const;

/** What a source was given, and what it made of it. */
export interface SourceDelivery {
  outcome: 'mapped' | 'passed_over' | 'failed' | 'challenge' | 'refused';
  reason?: string;
  count: number;
  events: Pick<MorrowEvent, 'id' | 'type' | 'subject'>[];
  /** As the mapping saw it. `body` and `key` are JSON, and what could not be read is a string in it. */
  input?: {
    body: string;
    key?: string;
    headers: Record<string, string>;
    query?: Record<string, string | string[]>;
    timestamp?: number;
  };
}
