import type {
  NewTime,
  RefusedWait,
  Wait,
  WaitFilter,
  WaitOperated,
  WaitsOperated,
  WaitsPreview,
} from './api.generated.js';
import { MorrowError, ProblemError } from './errors.js';
import type { QueryOf, Requester } from './route.js';

/** To act with no filter, say `{ all: true }`. */
export type WaitSelection = Omit<WaitFilter, 'cursor' | 'dryRun'>;

export type WaitOperation = 'run-now' | 'cancel' | { reschedule: NewTime };

export interface Operated {
  count: number;
  refused: RefusedWait[];
}

/** A wait that has already ended is refused with the code `too_late`. The forms with `All` give the number of waits, and throw at the end if any was refused. */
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

  /** What `operate` would do. It changes nothing. Put its `asOf` in the selection to reach no more than it counted. */
  async preview(operation: WaitOperation, selection: WaitSelection): Promise<Operated & WaitsPreview> {
    const { count, refused = [], preview } = await this.send(operation, { ...selection, dryRun: true });
    return { count, refused, ...(preview as WaitsPreview) };
  }

  /** To the last page. It tells which waits were refused, and why. */
  async operate(operation: WaitOperation, selection: WaitSelection): Promise<Operated> {
    const total: Operated = { count: 0, refused: [] };
    let cursor: string | undefined;
    do {
      const page = await this.send(operation, { ...selection, cursor }).catch((error: unknown) => {
        if (error instanceof MorrowError && cursor) error.message = `After ${total.count} were done: ${error.message}`;
        throw error;
      });
      total.count += page.count;
      total.refused.push(...(page.refused ?? []));
      cursor = page.next ?? undefined;
    } while (cursor);
    return total;
  }

  runAllNow(selection: WaitSelection): Promise<number> {
    return this.operateAll('run-now', selection);
  }

  cancelAll(selection: WaitSelection): Promise<number> {
    return this.operateAll('cancel', selection);
  }

  rescheduleAll(selection: WaitSelection, time: NewTime): Promise<number> {
    return this.operateAll({ reschedule: time }, selection);
  }

  private async operateAll(operation: WaitOperation, selection: WaitSelection): Promise<number> {
    const { count, refused } = await this.operate(operation, selection);
    if (!refused[0]) return count;
    const detail = `${count} done and ${refused.length} refused, the first with: ${refused[0].message}`;
    throw new ProblemError({ status: 422, code: refused[0].code, detail });
  }

  private send(operation: WaitOperation, body: WaitFilter): Promise<WaitsOperated> {
    return typeof operation === 'string'
      ? this.client.request(`POST /v1/waits/${operation}`, { body })
      : this.client.request('POST /v1/waits/reschedule', { body: { ...body, ...operation.reschedule } });
  }
}
