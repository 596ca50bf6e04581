import type { Bus } from '@morrow/messaging';
import { Gauge, Registry } from 'prom-client';

/** What `/metrics` shows: `new Counter({ name: 'morrow_…', help, registers: [metrics] })`. */
export class Metrics extends Registry {}

type Readings = Awaited<ReturnType<Bus['readings']>>;

/** During an outage the gauges have no value, and the other metrics are still served. */
export function watchBus(metrics: Metrics, bus: Pick<Bus, 'readings'>): void {
  let reading: Promise<Readings | undefined> | undefined;
  const read = (): Promise<Readings | undefined> =>
    (reading ??= bus
      .readings()
      .catch(() => undefined)
      .finally(() => (reading = undefined)));
  new Gauge({
    name: 'morrow_consumer_lag',
    help: 'Records that the consumers in this process have yet to handle.',
    labelNames: ['topic'],
    registers: [metrics],
    async collect() {
      const lag = (await read())?.lag ?? {};
      this.reset();
      // The public topics count as one, since their names are those of the workspaces.
      for (const [name, records] of Object.entries(lag)) this.inc({ topic: name.replace(/\..*/, '') }, records);
    },
  });
  new Gauge({
    name: 'morrow_outbox_age_seconds',
    help: 'The age of the oldest message that is committed but not yet published.',
    registers: [metrics],
    async collect() {
      const readings = await read();
      if (readings) this.set(readings.outboxAgeMs / 1000);
      else this.remove();
    },
  });
}
