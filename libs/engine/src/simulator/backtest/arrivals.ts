import type { Acceptance } from '@morrow/contracts';
import { Heap } from '../heap.js';
import { awaited, type Records, type Slices } from './records.js';

/** How far ahead it reads. An event that was recorded later still is played late, as it was applied late. */
const AHEAD_BYTES = 16 * 1024 * 1024;
const EVENT_BYTES = 500;

const bytesOf = ({ event }: Acceptance): number => EVENT_BYTES + event.data.length;

/** Puts events, which partitions and replicas record side by side, back in the order of their acceptance. */
export class Arrivals {
  private readonly ahead = new Heap<Acceptance>();
  private bytes = 0;
  private hasAll = false;

  /** `expect` is told of each event well before its turn. */
  constructor(
    private readonly records: Records,
    private readonly expect: (acceptance: Acceptance) => void,
  ) {}

  *take(): Slices<Acceptance | undefined> {
    while (!this.hasAll && this.bytes < AHEAD_BYTES) {
      const page = yield* awaited(this.records.events());
      this.hasAll = !page;
      for (const acceptance of page ?? []) {
        this.expect(acceptance);
        this.ahead.add(acceptance, acceptance.acceptedAt, acceptance.sequence);
        this.bytes += bytesOf(acceptance);
      }
    }
    const acceptance = this.ahead.take();
    if (acceptance) this.bytes -= bytesOf(acceptance);
    return acceptance;
  }
}
