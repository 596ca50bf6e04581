import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import { Database } from '@morrow/database';
import { isInForce } from '@morrow/engine';
import { Metrics } from '@morrow/service';
import { Gauge } from 'prom-client';
import { countHeld } from './pauses.store.js';

const HELP = {
  morrow_pauses: 'Pauses that are in force, or have yet to let all that they held go.',
  morrow_paused_actions: 'Actions that pauses hold.',
  morrow_oldest_pause_seconds:
    'For how long a pause has been in force with no end set, or has been releasing since its end; 0 when there is none.',
};
type Values = Record<keyof typeof HELP, number>;

/** Of all workspaces, read at each scrape. In an outage they have no value. */
@Injectable()
export class PauseGauges {
  private reading?: Promise<Values>;

  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
    metrics: Metrics,
  ) {
    for (const name of Object.keys(HELP) as (keyof Values)[]) {
      const collect = (): Promise<void> =>
        (this.reading ??= this.read().finally(() => (this.reading = undefined))).then(
          (values) => gauge.set(values[name]),
          () => gauge.remove(),
        );
      const gauge: Gauge = new Gauge({ name, help: HELP[name], registers: [metrics], collect });
    }
  }

  private async read(): Promise<Values> {
    let [count, actions, longestMs] = [0, 0, 0];
    for (const { name, pauses } of (await this.catalog.latest()).values()) {
      if (!pauses) continue;
      const now = this.database.now();
      for (const pause of await countHeld(this.database, name, pauses)) {
        const { held } = pause;
        if (held === 0 && !isInForce(pause, now)) continue;
        count += 1;
        actions += held;
        longestMs = Math.max(longestMs, now - (pause.endsAt ?? pause.createdAt));
      }
    }
    return { morrow_pauses: count, morrow_paused_actions: actions, morrow_oldest_pause_seconds: longestMs / 1000 };
  }
}
