import type { NewPause, Pause, PausePreview } from './api.generated.js';
import type { Requester } from './route.js';

export type PauseRequest = Omit<NewPause, 'dryRun'>;

export class Pauses {
  constructor(private readonly client: Requester) {}

  /** Oldest first. */
  list(): AsyncGenerator<Pause> {
    return this.client.items('GET /v1/pauses');
  }

  /** Resolves once it is in force. */
  begin(pause: PauseRequest): Promise<Pause> {
    return this.client.request('POST /v1/pauses', { body: pause }) as Promise<Pause>;
  }

  /** The waits that the pause may come to hold. It changes nothing. */
  preview(pause: PauseRequest): Promise<PausePreview> {
    return this.client.request('POST /v1/pauses', { body: { ...pause, dryRun: true } }) as Promise<PausePreview>;
  }

  /** Resolves as the release begins. */
  end(id: string, query: Pick<NewPause, 'perSecond'> = {}): Promise<Pause> {
    return this.client.request('DELETE /v1/pauses/{id}', { params: { id }, query }) as Promise<Pause>;
  }
}
