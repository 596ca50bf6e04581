import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';

interface SignalMap {
  /** Attempts were committed to the queues of these endpoints. */
  queued: [queueNames: Iterable<string>];
  /** A throttle has a new attempt waiting, or a slot has changed. */
  throttle: [];
  /** A queue could begin an attempt if one were checked or fetched for it. */
  prefetch: [];
  /** The recorder has something to write. */
  unrecorded: [];
  /** The lease is lost: nothing claimed under it may go on. */
  lapsed: [];
}

/** How the parts of one executor wake each other. The database is the truth, and sweeps make up for a lost signal. */
@Injectable()
export class Signals extends EventEmitter<SignalMap> {}
