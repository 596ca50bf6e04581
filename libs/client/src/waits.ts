import type { NewTime, Wait, WaitFilter, WaitOperated, WaitsOperated } from './api.generated.js';
import type { QueryOf, Requester } from './route.js';

/** To act with no filter, say `{ all: true }`. */
export type WaitSelection = Omit<WaitFilter, 'cursor'>;

async function countAll(page: (cursor?: string) => Promise<WaitsOperated>): Promise<number> {
  let total = 0;
  let cursor: string | undefined;
  do {
    const { count, next } = await page(cursor);
    total += count;
    cursor = next ?? undefined;
  } while (cursor);
  return total;
}

/** A wait that has already ended is refused with the code `too_late`. The bulk forms give the number of waits. */
export class Waits {
  constructor(private readonly client: Requester) {}

  /** Soonest first. */
  list(query: QueryOf<'GET /v1/waits'> = {}): AsyncGenerator<Wait> {
    return this.client.items('GET /v1/waits', { query });
  }

  runNow(id: string): Promise<WaitOperated> {
    return this.client.request('POST /v1/waits/{id}/run-now', { params: { id } });
  }

  cancel(id: string): Promise<WaitOperated> {
    return this.client.request('POST /v1/waits/{id}/cancel', { params: { id } });
  }

  reschedule(id: string, time: NewTime): Promise<WaitOperated> {
    return this.client.request('POST /v1/waits/{id}/reschedule', { params: { id }, body: time });
  }

  runAllNow(selection: WaitSelection): Promise<number> {
    return countAll((cursor) => this.client.request('POST /v1/waits/run-now', { body: { ...selection, cursor } }));
  }

  cancelAll(selection: WaitSelection): Promise<number> {
    return countAll((cursor) => this.client.request('POST /v1/waits/cancel', { body: { ...selection, cursor } }));
  }

  rescheduleAll(selection: WaitSelection, time: NewTime): Promise<number> {
    return countAll((cursor) =>
      this.client.request('POST /v1/waits/reschedule', { body: { ...selection, ...time, cursor } }),
    );
  }
}
