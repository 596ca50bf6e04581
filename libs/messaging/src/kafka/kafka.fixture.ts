import { afterAll, afterEach, beforeAll, beforeEach } from '@jest/globals';
import { Database } from '@morrow/database';
import kafkajs from 'kafkajs';
import { freshDatabase, freshTopics, until } from '../../../../test/stack/index.js';
import { openBus } from '../open-bus.js';
import { createKafka } from './client.js';

export const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;

/** Gives each test of a file topics of its own, on the shared broker or on the one that `server` gives. */
export function useKafka(server = () => undefined) {
  const buses = [];
  let fresh;
  const log = (fields, message) => void rig.logged.push({ ...fields, message });
  const rig = {
    database: undefined,
    kafka: undefined,
    admin: undefined,
    producer: undefined,
    topics: undefined,
    logged: [],
    logger: { warn: log, error: log },
    async open(options = {}, more = {}) {
      buses.push(
        await openBus({ database: rig.database, logger: rig.logger, kafka: { ...rig.topics, ...options }, ...more }),
      );
      return buses.at(-1);
    },
    /** `name` follows the prefix and a dot. */
    async createTopic(name, config = {}, more = {}) {
      const topic = `${rig.topics.prefix}.${name}`;
      const configEntries = Object.entries(config).map(([name, value]) => ({ name, value }));
      await rig.admin.createTopics({
        topics: [{ topic, numPartitions: 2, configEntries, ...more }],
        waitForLeaders: false,
      });
      // A send to a partition whose leader is not ready is repeated for the others too.
      await until('its leaders answer', () => rig.admin.fetchTopicOffsets(topic));
      return topic;
    },
    async settingsOf(name) {
      const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name }];
      const { configEntries } = (await rig.admin.describeConfigs({ resources })).resources[0];
      return Object.fromEntries(configEntries.map(({ configName, configValue }) => [configName, configValue]));
    },
  };
  beforeAll(async () => {
    fresh = await freshDatabase();
    rig.database = await Database.open({ url: fresh.url });
    rig.kafka = createKafka(freshTopics(server()));
  });
  afterAll(async () => {
    await rig.database.close();
    await fresh.drop();
  });
  beforeEach(async () => {
    rig.topics = { ...freshTopics(server()), partitions: 2 };
    rig.logged.length = 0;
    await (rig.admin = rig.kafka.admin()).connect();
    await (rig.producer = rig.kafka.producer({ createPartitioner, retry: { retries: 20 } })).connect();
  });
  afterEach(async () => {
    await Promise.all(buses.splice(0).map((bus) => bus.close()));
    await rig.database.query(
      'delete from messaging.outbox; delete from messaging.inbox; delete from messaging.event_topics',
    );
    await Promise.all([rig.producer.disconnect(), rig.admin.disconnect()]);
    if (!server()) await rig.topics.drop();
  });
  return rig;
}
