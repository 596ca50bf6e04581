import { readFileSync } from 'node:fs';
import type { KafkaOptions } from '@morrow/messaging';
import { z } from 'zod';
import { demand, list, SettingsError, text, whole } from './variable.js';

export const kafkaVariables = {
  KAFKA_BROKERS: list
    .refine((brokers) => brokers.every((broker) => /^[^/]+:\d+$/.test(broker)), 'must be a list of host:port')
    .optional()
    .describe('Brokers as host:port, separated by commas. Without them messages pass inside the process.'),
  KAFKA_TLS: z.stringbool({ error: 'must be true or false' }).optional().describe('Whether to reach Kafka over TLS.'),
  KAFKA_TLS_CA_FILE: text.optional().describe("A PEM file of the authorities that sign the brokers' certificates."),
  KAFKA_TLS_CERT_FILE: text.optional().describe('A PEM client certificate, for mutual TLS.'),
  KAFKA_TLS_KEY_FILE: text.optional().describe('The PEM key of the client certificate.'),
  KAFKA_SASL_MECHANISM: text
    .toLowerCase()
    .pipe(z.enum(['plain', 'scram-sha-256', 'scram-sha-512', 'oauthbearer', 'aws-msk-iam']))
    .optional()
    .describe('plain, scram-sha-256, scram-sha-512, oauthbearer or aws-msk-iam.'),
  KAFKA_SASL_USERNAME: text.optional().describe("The SASL user, or OAuth's client id."),
  KAFKA_SASL_PASSWORD: text.optional().describe("The SASL user's password, or OAuth's client secret."),
  KAFKA_OAUTH_TOKEN_URL: z
    .url({ protocol: /^https?$/, error: 'must be a URL such as https://login.example.com/token' })
    .optional()
    .describe('Where oauthbearer gets its tokens, by client credentials.'),
  KAFKA_OAUTH_SCOPE: text.optional().describe('The scope to ask for there.'),
  KAFKA_OAUTH_EXTENSIONS: list
    .refine((pairs) => pairs.every((pair) => /^[a-z]+=[^=]+$/i.test(pair)), 'must be a list of name=value')
    .optional()
    .describe('SASL extensions to send with the token, as name=value, separated by commas.'),
  AWS_REGION: text.optional().describe("For aws-msk-iam, if the brokers' names do not tell it."),
  SCHEMA_REGISTRY_URL: z
    .url({
      protocol: /^https?$/,
      error: 'must be a URL such as https://key:secret@registry.example.com, with signs in the login percent-encoded',
    })
    .optional()
    .describe('The Confluent Schema Registry of sources whose format is registry.'),
  MORROW_TOPIC_PREFIX: text
    .regex(/^[\w.-]{1,100}$/, 'may hold only letters, digits, dots, hyphens and underscores')
    .default('morrow')
    .describe('The start of the name of every topic and consumer group.'),
  MORROW_PARTITIONS: whole(1, 64).default(4).describe('The partitions of each topic that Morrow creates.'),
  MORROW_REPLICATION_FACTOR: whole(1, 16)
    .optional()
    .describe('Their replicas: by default 3, or as many brokers as there are.'),
};

type Environment = z.output<z.ZodObject<typeof kafkaVariables>> & { DATABASE_URL?: string };

export function kafkaSettings(env: Environment): KafkaOptions | undefined {
  if (!env.KAFKA_BROKERS?.length) return undefined;
  demand(env, 'KAFKA_BROKERS', ['DATABASE_URL']);
  together(env, ['KAFKA_TLS_CERT_FILE', 'KAFKA_TLS_KEY_FILE']);
  const sasl = loginOf(env);
  const ssl = {
    ca: fileOf(env, 'KAFKA_TLS_CA_FILE'),
    cert: fileOf(env, 'KAFKA_TLS_CERT_FILE'),
    key: fileOf(env, 'KAFKA_TLS_KEY_FILE'),
  };
  return {
    brokers: env.KAFKA_BROKERS,
    prefix: env.MORROW_TOPIC_PREFIX,
    partitions: env.MORROW_PARTITIONS,
    replicas: env.MORROW_REPLICATION_FACTOR,
    // Whoever gives a certificate means TLS, and MSK takes IAM over nothing else.
    ssl: (env.KAFKA_TLS ?? ssl.ca ?? ssl.cert ?? sasl?.mechanism === 'aws-msk-iam') ? ssl : undefined,
    sasl,
  };
}

function loginOf(env: Environment): KafkaOptions['sasl'] {
  const {
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: username = '',
    KAFKA_SASL_PASSWORD: password = '',
  } = env;
  if (mechanism === 'aws-msk-iam') {
    const region = /\.([a-z\d-]+)\.amazonaws\.com(?:\.cn)?:/.exec(env.KAFKA_BROKERS?.[0] ?? '')?.[1] ?? env.AWS_REGION;
    if (!region) throw new SettingsError('AWS_REGION: is required with aws-msk-iam');
    return { mechanism, region };
  }
  together(env, ['KAFKA_SASL_MECHANISM', 'KAFKA_SASL_USERNAME', 'KAFKA_SASL_PASSWORD']);
  if (mechanism !== 'oauthbearer') return mechanism && { mechanism, username, password };
  const { KAFKA_OAUTH_TOKEN_URL: tokenUrl, KAFKA_OAUTH_SCOPE: scope, KAFKA_OAUTH_EXTENSIONS: pairs = [] } = env;
  if (!tokenUrl) throw new SettingsError('KAFKA_OAUTH_TOKEN_URL: is required with oauthbearer');
  const extensions = Object.fromEntries(pairs.map((pair) => pair.split('=') as [string, string]));
  return { mechanism, tokenUrl, clientId: username, clientSecret: password, scope, extensions };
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
