import assert from 'node:assert/strict';
import { until, withKafkaAdmin } from '../stack/index.js';

/** The places of sources are in Postgres, and nothing reads the topics `soon` and `log` that 0.1.0 leaves. */
const WITHOUT_POSITION = /\.source\.|\.(soon|log)$/;

/** Morrow names each consumer group after its one topic. */
async function positionsOf(admin, prefix) {
  const groups = (await admin.listGroups()).groups
    .map(({ groupId }) => groupId)
    .filter((id) => id.startsWith(prefix) && !WITHOUT_POSITION.test(id));
  assert(groups.length > 0, 'Morrow has no consumer groups.');
  const positions = [];
  for (const topic of groups) {
    const [{ partitions }] = await admin.fetchOffsets({ groupId: topic, topics: [topic] });
    const ends = await admin.fetchTopicOffsets(topic);
    const committed = partitions.reduce((sum, { offset }) => sum + Math.max(0, offset), 0);
    positions.push({ topic, partitions, committed, end: ends.reduce((sum, { high }) => sum + Number(high), 0) });
  }
  return positions;
}

/** Sets every group back to offset 0, and resolves with the records that will come again. No consumer may be running. */
export async function rewindGroups({ KAFKA_BROKERS, MORROW_TOPIC_PREFIX }) {
  const read = () => withKafkaAdmin(KAFKA_BROKERS, (admin) => positionsOf(admin, MORROW_TOPIC_PREFIX));
  const before = await until('the offsets are read', read);
  // A group refuses until the sessions of its killed members have run out.
  const rewind = ({ topic, partitions }) =>
    withKafkaAdmin(KAFKA_BROKERS, async (admin) => {
      const zeros = partitions.map(({ partition }) => ({ partition, offset: '0' }));
      await admin.setOffsets({ groupId: topic, topic, partitions: zeros });
      return true;
    });
  const used = before.filter(({ committed }) => committed > 0);
  await Promise.all(used.map((group) => until(`${group.topic} is rewound`, () => rewind(group), { everyMs: 500 })));
  for (const { topic, committed } of await until('the offsets are read', read)) {
    assert.equal(committed, 0, `${topic} was not rewound.`);
  }
  return used.reduce((sum, { committed }) => sum + committed, 0);
}

export const areGroupsDrained = ({ KAFKA_BROKERS, MORROW_TOPIC_PREFIX }) =>
  withKafkaAdmin(KAFKA_BROKERS, async (admin) =>
    (await positionsOf(admin, MORROW_TOPIC_PREFIX)).every(({ committed, end }) => committed >= end),
  );
