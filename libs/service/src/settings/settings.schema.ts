import { z } from 'zod';

const text = z.string();
const whole = (min: number, max: number): z.ZodCoercedNumber => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};
const list = text.transform((value) => value.split(/[\s,]+/).filter(Boolean));
const url = (protocol: RegExp, example: string): z.ZodString =>
  text.refine((value) => protocol.test(value), `must be a URL such as ${example}`);

/** Every environment variable that the server reads. The manual and deploy/ are tested against it. */
export const environmentSchema = z.object({
  MORROW_HOST: text.default('127.0.0.1').describe('The address to listen on.'),
  MORROW_PORT: whole(0, 65_535).default(7070).describe('The port to listen on; 0 picks a free one.'),
  MORROW_DATA: text.default('.morrow').describe('The folder of the embedded database and of the keys made for it.'),
  MORROW_API_KEY: text
    .min(16, 'must have 16 characters or more')
    .regex(/^[!-~]+$/, 'must be ASCII with no spaces, since it travels in a header')
    .optional()
    .describe('The root key. Required with DATABASE_URL; embedded makes one on first start.'),
  MORROW_ENCRYPTION_KEY: text
    .min(32, 'must have 32 characters or more')
    .optional()
    .describe('Encrypts stored secrets. Required with DATABASE_URL; embedded makes one on first start.'),
  MORROW_RETENTION_DAYS: whole(1, 3650).default(30).describe('How long finished runs and event ids are kept.'),
  MORROW_LOG_LEVEL: text
    .toLowerCase()
    .pipe(z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']))
    .default('info')
    .describe('The least serious level that is logged: debug, info, warn, error or silent.'),
  OTEL_EXPORTER_OTLP_ENDPOINT: z
    .url({ protocol: /^https?$/, error: 'must be a URL such as http://collector:4318' })
    .optional()
    .describe('Where spans go, by OTLP over HTTP. Without it tracing is off.'),

  MORROW_EGRESS_ALLOW: list
    .default([])
    .describe('Hosts and CIDR ranges, separated by commas, that actions may reach although they are not public.'),
  MORROW_EXECUTOR_CONCURRENCY: whole(1, 100_000).default(4096).describe('Attempts in flight in one executor.'),
  MORROW_ENDPOINT_CONCURRENCY: whole(1, 100_000)
    .default(64)
    .describe('Attempts in flight to one host and port, in one executor.'),
  SMTP_URL: url(/^smtps?:\/\/./, 'smtps://user:password@mail.example.com')
    .optional()
    .describe('The mail server of the email action.'),
  MORROW_MAIL_FROM: text
    .regex(/^[^\r\n]+@[^\r\n]+$/, 'must be a mail address')
    .optional()
    .describe('The sender of mail that names none.'),

  DATABASE_URL: url(/^postgres(ql)?:\/\//, 'postgres://user:password@host/morrow')
    .optional()
    .describe('Postgres 15 or later; add ?sslmode=verify-full for TLS. Without it the database is embedded.'),
  MORROW_DATABASE_POOL: whole(2, 1000).default(16).describe('Connections to Postgres in one process.'),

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
    .pipe(z.enum(['plain', 'scram-sha-256', 'scram-sha-512']))
    .optional()
    .describe('plain, scram-sha-256 or scram-sha-512.'),
  KAFKA_SASL_USERNAME: text.optional().describe('The SASL user.'),
  KAFKA_SASL_PASSWORD: text.optional().describe("The SASL user's password."),
  MORROW_TOPIC_PREFIX: text
    .regex(/^[\w.-]{1,100}$/, 'may hold only letters, digits, dots, hyphens and underscores')
    .default('morrow')
    .describe('The start of the name of every topic and consumer group.'),
  MORROW_PARTITIONS: whole(1, 64).default(4).describe('The partitions of each topic that Morrow creates.'),
});

export type Environment = z.output<typeof environmentSchema>;
