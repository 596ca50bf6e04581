import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { keptKey } from './key-files.js';
import { type Environment, environmentSchema } from './settings.schema.js';

const DAY_MS = 86_400_000;

export interface KafkaSettings {
  brokers: string[];
  prefix: string;
  partitions: number;
  ssl?: { ca?: string; cert?: string; key?: string };
  sasl?: { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string };
}

/** The checked environment. It is also the injection token. */
export abstract class Settings {
  abstract readonly host: string;
  abstract readonly port: number;
  abstract readonly dataFolder: string;
  abstract readonly apiKey: string;
  abstract readonly encryptionKey: string;
  abstract readonly retentionMs: number;
  abstract readonly logLevel: Environment['MORROW_LOG_LEVEL'];
  abstract readonly otlpEndpoint?: string;
  abstract readonly egressAllow: readonly string[];
  abstract readonly executorConcurrency: number;
  abstract readonly endpointConcurrency: number;
  abstract readonly smtpUrl?: string;
  abstract readonly mailFrom?: string;
  abstract readonly databaseUrl?: string;
  abstract readonly databasePool: number;
  abstract readonly topicPrefix: string;
  abstract readonly kafka?: KafkaSettings;
}

/** A fault of the set-up, which its message explains in full. */
export class SettingsError extends Error {}

type Variables = Readonly<Record<string, string | undefined>>;

/** A blank variable counts as unset, since compose files and charts write it so. Messages never repeat a value. */
export function readEnvironment(variables: Variables): Environment {
  const given = Object.keys(environmentSchema.shape).map((name) => [name, variables[name]?.trim() || undefined]);
  const parsed = environmentSchema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  throw new SettingsError(parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'));
}

export type DatabaseSettings = Pick<Settings, 'databaseUrl' | 'databasePool' | 'dataFolder'>;

/** For work on the database alone, which needs no keys. */
export function loadDatabaseSettings(variables: Variables): DatabaseSettings {
  const env = readEnvironment(variables);
  return {
    databaseUrl: env.DATABASE_URL,
    databasePool: env.MORROW_DATABASE_POOL,
    dataFolder: resolve(env.MORROW_DATA),
  };
}

/** Embedded, this also makes the keys that the environment does not give. */
export function loadSettings(variables: Variables): Settings {
  const env = readEnvironment(variables);
  const kafka = kafkaSettings(env);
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
    otlpEndpoint: env.OTEL_EXPORTER_OTLP_ENDPOINT,
    egressAllow: env.MORROW_EGRESS_ALLOW,
    executorConcurrency: env.MORROW_EXECUTOR_CONCURRENCY,
    endpointConcurrency: env.MORROW_ENDPOINT_CONCURRENCY,
    smtpUrl: env.SMTP_URL,
    mailFrom: env.MORROW_MAIL_FROM,
    topicPrefix: env.MORROW_TOPIC_PREFIX,
    kafka,
  };
}

export function kafkaSettings(env: Environment): KafkaSettings | undefined {
  if (!env.KAFKA_BROKERS?.length) return undefined;
  demand(env, 'KAFKA_BROKERS', ['DATABASE_URL']);
  together(env, ['KAFKA_SASL_MECHANISM', 'KAFKA_SASL_USERNAME', 'KAFKA_SASL_PASSWORD']);
  together(env, ['KAFKA_TLS_CERT_FILE', 'KAFKA_TLS_KEY_FILE']);
  const { KAFKA_SASL_MECHANISM: mechanism, KAFKA_SASL_USERNAME: username, KAFKA_SASL_PASSWORD: password } = env;
  const ssl = {
    ca: fileOf(env, 'KAFKA_TLS_CA_FILE'),
    cert: fileOf(env, 'KAFKA_TLS_CERT_FILE'),
    key: fileOf(env, 'KAFKA_TLS_KEY_FILE'),
  };
  return {
    brokers: env.KAFKA_BROKERS,
    prefix: env.MORROW_TOPIC_PREFIX,
    partitions: env.MORROW_PARTITIONS,
    // Whoever gives a certificate means TLS.
    ssl: (env.KAFKA_TLS ?? ssl.ca ?? ssl.cert) ? ssl : undefined,
    sasl: mechanism && username && password ? { mechanism, username, password } : undefined,
  };
}

function demand(env: Environment, given: keyof Environment, names: (keyof Environment)[]): void {
  const missing = names.filter((name) => env[name] === undefined);
  if (missing.length) throw new SettingsError(missing.map((name) => `${name}: is required with ${given}`).join('\n'));
}

function together(env: Environment, names: (keyof Environment)[]): void {
  const given = names.find((name) => env[name] !== undefined);
  if (given) demand(env, given, names);
}

function fileOf(env: Environment, name: keyof Environment & `${string}_FILE`): string | undefined {
  const path = env[name];
  try {
    return path && readFileSync(path, 'utf8');
  } catch (cause) {
    throw new SettingsError(`${name}: cannot read ${path}`, { cause });
  }
}
