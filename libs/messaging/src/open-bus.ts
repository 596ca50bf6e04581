import type { Bus, BusOptions } from './bus.js';
import type { KafkaOptions } from './kafka/client.js';
import { LocalBus } from './local/local.bus.js';

/** Does not wait for Kafka: until it answers, the bus is not ready and `publish` throws `Unavailable`. */
export async function openBus(options: BusOptions & { kafka?: KafkaOptions }): Promise<Bus> {
  if (!options.kafka) return LocalBus.open(options);
  // Loaded on demand, so that a process without Kafka never pays for its client.
  const { KafkaBus } = await import('./kafka/kafka.bus.js');
  return new KafkaBus(options, options.kafka);
}
