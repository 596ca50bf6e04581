export type {
  Batch,
  ConsumeOptions,
  EventRecord,
  Handler,
  SourceReading,
  SourceTopic,
  Standing,
} from './messages/batch.js';
export { BatchTransport } from './batch.transport.js';
export { Bus, type BusHealth, type BusOptions, type BusReadings, type OutsideRecord } from './bus.js';
export { type BusLogger } from './logger.js';
export { Consumes, ConsumesEvents } from './consuming/consumes.decorator.js';
export { guardAgainstCrash } from './consuming/crash-guard.js';
export { eventDeadLetter, letterIdOf, placeOf, sequenceOf, sourceDeadLetter } from './messages/dead-letter.js';
export { Overloaded, Rejected, TooMuchWork, Unavailable, Unreplayable } from './errors.js';
export type { KafkaOptions } from './kafka/client.js';
export { INNER_RETENTION_MS } from './kafka/topic.settings.js';
export { Gathering, TIMERS_GATHER_MS } from './consuming/gathering.js';
export { openBus } from './open-bus.js';
export { MAX_MESSAGE_BYTES } from './messages/chunk.js';
export { Quota } from './sharing/quota.js';
export { SharedWork } from './sharing/shared-work.js';
export { type Parts, Splitter } from './consuming/splitter.js';
export { SHARDS, shardOf } from './messages/shards.js';
