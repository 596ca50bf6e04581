import { z } from 'zod';
import { kafkaVariables } from './kafka.settings.js';
import { outboundVariables } from './outbound.settings.js';
import { text, url, whole } from './variable.js';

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
    .describe(
      'Encrypts stored secrets; a list, newest first, while it is changed. Required with DATABASE_URL; embedded makes one on first start.',
    ),
  MORROW_RETENTION_DAYS: whole(1, 3650).default(30).describe('How long finished runs and event ids are kept.'),
  MORROW_LOG_LEVEL: text
    .toLowerCase()
    .pipe(z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']))
    .default('info')
    .describe('The least serious level that is logged: debug, info, warn, error or silent.'),
  DATABASE_URL: url(/^postgres(ql)?:\/\//, 'postgres://user:password@host/morrow')
    .optional()
    .describe('Postgres 15 or later; add ?sslmode=verify-full for TLS. Without it the database is embedded.'),
  MORROW_DATABASE_POOL: whole(2, 1000).default(16).describe('Connections to Postgres in one process.'),

  ...outboundVariables,
  ...kafkaVariables,
});

export type Environment = z.output<typeof environmentSchema>;
