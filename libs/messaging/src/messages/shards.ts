/** Stored rows and Kafka's partitions are both laid out by shard, so neither this nor `shardOf` may ever change. */
export const SHARDS = 64;

/** FNV-1a, with the high bits folded in because its low ones mix poorly. */
export function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return hash ^ (hash >>> 16);
}

export const shardOf = (key: string): number => (hashOf(key) >>> 0) % SHARDS;

export const partitionOf = (shard: number, partitionCount: number): number => shard % partitionCount;

export const ALL_SHARDS: readonly number[] = Array.from({ length: SHARDS }, (_, shard) => shard);

export function shardsOn(partitions: readonly number[], partitionCount: number): number[] {
  return ALL_SHARDS.filter((shard) => partitions.includes(partitionOf(shard, partitionCount)));
}
