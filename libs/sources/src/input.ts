import type { Origin } from '@morrow/contracts';

/** A verified request, or a record, as its source was given it. */
export interface SourceInput extends Omit<Origin, 'source' | 'key' | 'acceptedAt' | 'sequence'> {
  /** null: a tombstone. */
  body: Buffer | null;
  headers: Record<string, string>;
  key?: Buffer;
}

/** No later try would read these bytes, unless the source changes. */
export class Unreadable extends Error {}
