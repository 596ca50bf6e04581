import { resolve } from 'node:path';
import type { KafkaOptions } from '@morrow/messaging';
import { kafkaSettings } from './kafka.settings.js';
import { keptKey } from './key-files.js';
import { OutboundSettings, outboundSettings } from './outbound.settings.js';
import { environmentSchema, type Environment } from './settings.schema.js';
import { demand, SettingsError } from './variable.js';

const DAY_MS = 86_400_000;

/** The checked environment. It is also the injection token. */
export abstract class Settings extends OutboundSettings {
  abstract readonly host: string;
  abstract readonly port: number;
  abstract readonly dataFolder: string;
  abstract readonly apiKey: string;
  abstract readonly encryptionKey: string;
  abstract readonly retentionMs: number;
  abstract readonly logLevel: Environment['MORROW_LOG_LEVEL'];
  abstract readonly databaseUrl?: string;
  abstract readonly databasePool: number;
  abstract readonly topicPrefix: string;
  abstract readonly kafka?: KafkaOptions;
  abstract readonly registryUrl?: string;
}

type Variables = Readonly<Record<string, string | undefined>>;

/** A blank variable counts as unset, since compose files and charts write it so. Messages never repeat a value. */
export function readEnvironment(variables: Variables): Environment {
  const valueOf = (name: string): string | undefined => variables[name]?.trim() || undefined;
  // The proxy's variables are written in either case, and the lower one wins, as in curl.
  const given = Object.keys(environmentSchema.shape).map((name) => [
    name,
    (name.endsWith('_PROXY') && valueOf(name.toLowerCase())) || valueOf(name),
  ]);
  const parsed = environmentSchema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  throw new SettingsError(parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'));
}

export type DatabaseSettings = Pick<Settings, 'databaseUrl' | 'databasePool' | 'dataFolder' | 'kafka'>;

/** For work on the database alone, which needs no keys. */
export function loadDatabaseSettings(variables: Variables): DatabaseSettings {
  const env = readEnvironment(variables);
  return {
    databaseUrl: env.DATABASE_URL,
    databasePool: env.MORROW_DATABASE_POOL,
    dataFolder: resolve(env.MORROW_DATA),
    kafka: kafkaSettings(env),
  };
}

/** Embedded, this also makes the keys that the environment does not give. */
export function loadSettings(variables: Variables): Settings {
  const env = readEnvironment(variables);
  const database = loadDatabaseSettings(variables);
  if (env.DATABASE_URL) demand(env, 'DATABASE_URL', ['MORROW_API_KEY', 'MORROW_ENCRYPTION_KEY']);
  return {
    host: env.MORROW_HOST,
    port: env.MORROW_PORT,
    ...database,
    apiKey: env.MORROW_API_KEY ?? keptKey(database.dataFolder, 'api-key'),
    encryptionKey: env.MORROW_ENCRYPTION_KEY ?? keptKey(database.dataFolder, 'encryption-key'),
    retentionMs: env.MORROW_RETENTION_DAYS * DAY_MS,
    logLevel: env.MORROW_LOG_LEVEL,
    ...outboundSettings(env),
    topicPrefix: env.MORROW_TOPIC_PREFIX,
    registryUrl: env.SCHEMA_REGISTRY_URL,
  };
}
