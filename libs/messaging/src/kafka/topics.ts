import type { Topic } from '@morrow/contracts';
import type { Admin } from 'kafkajs';
import { DEFAULT_WORKSPACE } from '../dead-letter.js';
import { TOPICS } from '../parcel.js';
import { rest } from '../waiting.js';
import type { KafkaOptions } from './client.js';
import type { Reconnecting } from './reconnecting.js';

/** How long an inner topic keeps a record, and so how late a message can come again. */
export const INNER_RETENTION_MS = 7 * 24 * 3600_000;
/** How long added partitions may go unnoticed. */
export const METADATA_AGE_MS = 30_000;
const PARTITIONS = 4;
const CREATION_POLLS = 50;

/** The limit leaves room for the largest message, in base64 inside a dead letter. */
const INNER_CONFIG = { 'max.message.bytes': 8 * 1024 * 1024, 'retention.ms': INNER_RETENTION_MS };
const PUBLIC_CONFIG = { 'message.timestamp.type': 'LogAppendTime' };

/** Names and creates Morrow's topics. One that an operator has made is used as it is. */
export class Topics {
  private readonly known = new Map<string, { partitions: Promise<number>; askedAt: number }>();

  constructor(
    private readonly admin: Reconnecting<Admin>,
    private readonly options: KafkaOptions,
  ) {}

  inner(topic: Topic): string {
    return `${this.options.prefix}.${topic}`;
  }

  events(workspace: string): string {
    return `${this.options.prefix}.events${workspace === DEFAULT_WORKSPACE ? '' : `.${workspace}`}`;
  }

  /** Without the prefix. */
  shortName(name: string): string {
    return name.slice(this.options.prefix.length + 1);
  }

  isOwn(name: string): boolean {
    return this.isPublic(name) || TOPICS.some((topic) => this.inner(topic) === name);
  }

  /** Creates the topic if it is missing. Once the count is known, callers never wait for it to be read again. */
  partitionCount(name: string): Promise<number> {
    const known = this.known.get(name);
    if (!known) return this.recount(name);
    if (performance.now() - known.askedAt > METADATA_AGE_MS) {
      known.askedAt = performance.now();
      this.recount(name).catch(() => undefined);
    }
    return known.partitions;
  }

  recount(name: string): Promise<number> {
    const before = this.known.get(name);
    const asked = { partitions: this.ensure(name), askedAt: performance.now() };
    if (!before) this.known.set(name, asked);
    return asked.partitions.then(
      async (count) => {
        this.known.set(name, asked);
        if (before && count !== (await before.partitions.catch(() => count))) await this.admin.renew();
        return count;
      },
      (error: unknown) => {
        if (this.known.get(name) === asked) this.known.delete(name);
        throw error;
      },
    );
  }

  private isPublic(name: string): boolean {
    return `${name}.`.startsWith(`${this.events(DEFAULT_WORKSPACE)}.`);
  }

  private ensure(name: string): Promise<number> {
    return this.admin.use(async (admin) => {
      const existing = await countPartitions(admin, name);
      if (existing) return existing;
      const config = Object.entries(this.isPublic(name) ? PUBLIC_CONFIG : INNER_CONFIG);
      const topic = {
        topic: name,
        numPartitions: this.options.partitions ?? PARTITIONS,
        replicationFactor: -1,
        configEntries: config.map(([key, value]) => ({ name: key, value: String(value) })),
      };
      // kafkajs's own wait fails when a broker has not yet heard of the topic.
      await admin.createTopics({ topics: [topic], waitForLeaders: false });
      for (let poll = 0; poll < CREATION_POLLS; poll++) {
        const created = await countPartitions(admin, name);
        if (created) return created;
        await rest(100);
      }
      throw new Error(`The topic ${name} was created, and the brokers do not list it yet.`);
    });
  }
}

/** Asks for all topics, because asking for a missing one by name fails and spoils the client's own metadata. */
async function countPartitions(admin: Admin, name: string): Promise<number | undefined> {
  return (await admin.fetchTopicMetadata()).topics.find((topic) => topic.name === name)?.partitions.length;
}
