import type { Chunk } from '../messages/chunk.js';

/** A record, decoded. */
export interface Fetched extends Chunk {
  readonly partition: number;
  readonly writtenAt: number;
}

/**
 * Puts the records of several partitions in the order in which they were written, so that a backlog is worked oldest
 * first. A partition keeps its own order, whatever the clocks of its writers said.
 */
export function interleave(partitions: readonly (readonly Fetched[])[]): Fetched[] {
  const stamped = partitions.flatMap((records) => {
    let at = 0;
    return records.map((record) => ({ record, at: (at = Math.max(at, record.writtenAt)) }));
  });
  return stamped.sort((a, b) => a.at - b.at).map(({ record }) => record);
}
