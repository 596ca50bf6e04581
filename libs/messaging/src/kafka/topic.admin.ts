import type { Finding } from '@morrow/contracts';
import kafkajs, { type Admin, type ConfigEntries, type Kafka, type PartitionMetadata } from 'kafkajs';
import { rest } from '../waiting.js';
import { codeOf, createAdmin } from './admin.js';
import type { KafkaOptions } from './client.js';
import type { Reconnecting } from './reconnecting.js';
import { TopicNames } from './topic-names.js';
import { CONFIG, flawsOf, SAFE_REPLICAS, type Config, type Flaw } from './topic.settings.js';

const PARTITIONS = 4;
const CREATION_POLLS = 50;
const { TOPIC } = kafkajs.ConfigResourceTypes;

const MISSING: Flaw = { status: 'failed', detail: 'It does not exist. It will be read once it does.' };

/** The brokers' answers that asking again will not change, and what to do about each. */
const REFUSALS: Record<string, string> = {
  TOPIC_AUTHORIZATION_FAILED: "Let Morrow's user describe and read it, and create and write one of Morrow's own.",
  CLUSTER_AUTHORIZATION_FAILED: "Let Morrow's user create it, or create it yourself.",
  GROUP_AUTHORIZATION_FAILED: "Let Morrow's user read the consumer groups that begin with MORROW_TOPIC_PREFIX.",
  INVALID_TOPIC_EXCEPTION: 'Its name is too long, or differs from that of another topic only in . and _.',
  INVALID_REPLICATION_FACTOR: 'Set MORROW_REPLICATION_FACTOR to what the brokers allow.',
  INVALID_CONFIG: 'Create it yourself, with the settings in the manual.',
  POLICY_VIOLATION: 'Change MORROW_PARTITIONS or MORROW_REPLICATION_FACTOR, or create it yourself.',
};

/** What to tell the operator, if the error is the brokers' last word on a topic. */
export function refusalIn(error: unknown): string | undefined {
  const code = codeOf(error);
  const [cause] = (error as { errors?: { name?: string; retriable?: boolean }[] } | null)?.errors ?? [];
  const isNotCreated = cause?.name === 'KafkaJSCreateTopicError' && !cause.retriable;
  const advice =
    REFUSALS[code] ?? (isNotCreated ? "Look at the brokers' log and quotas, or create it yourself." : undefined);
  return advice && `Kafka refuses it with ${code}. ${advice}`;
}

/** Kafka has refused a topic, so it cannot be used at all. */
export class TopicRefused extends Error {}

export interface Inspection {
  /** None if the topic is missing or refused. */
  partitions?: number;
  findings: Finding[];
}

const entriesOf = (config: Config): { name: string; value: string }[] =>
  Object.entries(config).map(([name, value]) => ({ name, value }));

/** Looks at Morrow's topics, creates them and corrects them. */
export class TopicAdmin {
  readonly names: TopicNames;
  private readonly admin: Reconnecting<Admin>;

  constructor(
    kafka: Kafka,
    private readonly options: KafkaOptions,
  ) {
    this.admin = createAdmin(kafka);
    this.names = new TopicNames(options.prefix);
  }

  brokers(): Promise<number> {
    return this.admin.use(countBrokers);
  }

  /** Rejects if Kafka does not answer, or a partition that Morrow needs has no leader. */
  reach(): Promise<void> {
    return this.admin.use(async (admin) => {
      try {
        await admin.fetchTopicMetadata({ topics: this.names.needed });
      } catch (error) {
        if (!refusalIn(error) && codeOf(error) !== 'UNKNOWN_TOPIC_OR_PARTITION') throw error;
      }
    });
  }

  /** Nothing for a topic that is missing. */
  async partitionCount(name: string): Promise<number | undefined> {
    return (await this.admin.use((admin) => partitionsOf(admin, name)))?.length;
  }

  /** With `repair`, a missing topic is created and a setting corrected where that is safe. A source's is only looked for. Rejects only in an outage. */
  inspect(name: string, { repair }: { repair: boolean }): Promise<Inspection> {
    const isOwn = this.names.kindOf(name) !== undefined;
    const found = (flaws: Flaw[]): Finding[] =>
      flaws.map(({ status, detail }) => ({ check: `Kafka topic ${name}`, status, detail }));
    return this.admin.use(async (admin) => {
      try {
        const partitions = await partitionsOf(admin, name);
        if (!isOwn) return { partitions: partitions?.length, findings: found(partitions ? [] : [MISSING]) };
        if (partitions)
          return { partitions: partitions.length, findings: found(await this.flaws(admin, name, partitions, repair)) };
        await this.create(admin, name, !repair);
        if (repair) return { partitions: await untilListed(admin, name), findings: [] };
        return { findings: found([{ status: 'ok', detail: 'It is missing, and Morrow will create it.' }]) };
      } catch (error) {
        const detail = refusalIn(error);
        if (!detail) throw error;
        return { findings: found([{ status: 'failed', detail }]) };
      }
    });
  }

  /** Nothing if Morrow may not read them. */
  async settings(name: string): Promise<Config | undefined> {
    const entries = await this.admin.use((admin) => settingsOf(admin, name));
    return entries && configOf(entries);
  }

  close(): Promise<void> {
    return this.admin.close();
  }

  private async flaws(admin: Admin, name: string, partitions: PartitionMetadata[], repair: boolean): Promise<Flaw[]> {
    const entries = await settingsOf(admin, name);
    const replicas = Math.min(...partitions.map((partition) => partition.replicas.length));
    const flaws = flawsOf(
      this.names.kindOf(name) ?? 'inner',
      configOf(entries ?? []),
      replicas,
      await countBrokers(admin),
    );
    if (!entries)
      return [
        ...flaws,
        { status: 'warning', detail: "Its settings cannot be checked. Allow Morrow's user DescribeConfigs." },
      ];
    const corrections = Object.assign({}, ...flaws.map(({ correction }) => correction)) as Config;
    if (!repair || Object.keys(corrections).length === 0) return flaws;
    // This call replaces all of a topic's own settings, so the others are given again.
    const own = configOf(entries.filter(({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG));
    const resources = [{ type: TOPIC, name, configEntries: entriesOf({ ...own, ...corrections }) }];
    try {
      await admin.alterConfigs({ validateOnly: false, resources });
    } catch (error) {
      if (refusalIn(error) || codeOf(error) === 'INVALID_REQUEST') return flaws;
      throw error;
    }
    return flaws.map((flaw) =>
      flaw.correction ? { status: 'warning', detail: `${flaw.detail} Morrow has done so.` } : flaw,
    );
  }

  /** The factor is always given: to ask for the brokers' default takes a newer protocol than kafkajs speaks. */
  private async create(admin: Admin, topic: string, validateOnly: boolean): Promise<void> {
    const kind = this.names.kindOf(topic) ?? 'inner';
    const brokers = await countBrokers(admin);
    // Kafka lists only the brokers that are up, so a topic that exists may tell of more.
    const [sibling] = (await partitionsOf(admin, this.names.inner('triggers')).catch(() => undefined)) ?? [];
    const replicationFactor =
      this.options.replicas ?? Math.min(SAFE_REPLICAS, Math.max(brokers, sibling?.replicas.length ?? 0));
    const numPartitions = kind === 'clock' ? brokers : (this.options.partitions ?? PARTITIONS);
    const createWith = (config: Config): Promise<unknown> =>
      admin.createTopics({
        topics: [{ topic, numPartitions, replicationFactor, configEntries: entriesOf(config) }],
        validateOnly,
        // kafkajs's own wait fails when a broker has not yet heard of the topic.
        waitForLeaders: false,
      });
    if (replicationFactor < SAFE_REPLICAS) return void (await createWith(CONFIG[kind]));
    await createWith({ ...CONFIG[kind], 'min.insync.replicas': '2' }).catch((error: unknown) => {
      // Some hosted services keep that setting to themselves.
      if (/^(INVALID_CONFIG|POLICY_VIOLATION)$/.test(codeOf(error))) return createWith(CONFIG[kind]);
      throw error;
    });
  }
}

const countBrokers = async (admin: Admin): Promise<number> => (await admin.describeCluster()).brokers.length;

const configOf = (entries: readonly ConfigEntries[]): Config =>
  Object.fromEntries(
    entries.flatMap(({ configName, configValue }) => (configValue === null ? [] : [[configName, configValue]])),
  );

async function partitionsOf(admin: Admin, name: string): Promise<PartitionMetadata[] | undefined> {
  try {
    return (await admin.fetchTopicMetadata({ topics: [name] })).topics[0]?.partitions;
  } catch (error) {
    if (codeOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION') return undefined;
    throw error;
  }
}

async function settingsOf(admin: Admin, name: string): Promise<ConfigEntries[] | undefined> {
  try {
    const { resources } = await admin.describeConfigs({ resources: [{ type: TOPIC, name }], includeSynonyms: false });
    return resources[0]?.configEntries;
  } catch (error) {
    if (refusalIn(error)) return undefined;
    throw error;
  }
}

async function untilListed(admin: Admin, name: string): Promise<number> {
  for (let poll = 0; poll < CREATION_POLLS; poll++) {
    const partitions = await partitionsOf(admin, name).catch(() => undefined);
    if (partitions) return partitions.length;
    await rest(100);
  }
  throw new Error(`The topic ${name} was created, and the brokers do not list it yet.`);
}
