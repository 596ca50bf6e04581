import type { Parcel } from '../parcel.js';

export interface Fetched {
  /** The records' timestamps, by offset. */
  writtenAt: readonly number[];
  /** The first of those records, decoded. */
  parcels: readonly Parcel[];
}

/**
 * Puts the records of several partitions in the order in which they were written, so that a backlog is worked oldest
 * first. A partition keeps its own order, whatever the clocks of its writers said.
 */
export function interleave(partitions: readonly Fetched[]): Parcel[] {
  const stamped = partitions.flatMap(({ writtenAt, parcels }) => {
    let at = 0;
    return parcels.map((parcel, index) => ({ parcel, at: (at = Math.max(at, writtenAt[index] ?? 0)) }));
  });
  return stamped.sort((a, b) => a.at - b.at).map(({ parcel }) => parcel);
}
