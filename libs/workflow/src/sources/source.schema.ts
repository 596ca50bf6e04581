import { z } from 'zod';
import { description, jsonSchema, text } from '../document/fields.js';
import { workflowNameSchema } from '../workflow.schema.js';

const VENDORS = ['stripe', 'github', 'shopify', 'slack', 'twilio', 'standard'] as const;

const headerName = text
  .trim()
  .regex(/^[\w!#$%&'*+.^`|~-]+$/, 'This is not the name of a header.')
  .toLowerCase();

const hmacSchema = z.strictObject({
  header: headerName.describe('The header that holds the signature of the body'),
  algorithm: z.enum(['sha1', 'sha256', 'sha384', 'sha512']).optional().describe('sha256 unless given'),
  encoding: z.enum(['hex', 'base64']).optional().describe('hex unless given'),
  prefix: text.optional().describe('What stands before the signature, such as sha256='),
});

const webhookSchema = z.strictObject({
  verify: z
    .union([
      z.enum([...VENDORS, 'token']),
      z.strictObject({ hmac: hmacSchema }),
      z.strictObject({ token: z.strictObject({ header: headerName }) }),
    ])
    .describe('How a request proves who sent it'),
  secret: z
    .union([text, z.array(text).min(1).max(10)])
    .describe('The name of a stored secret, or several of which any will do'),
  url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('For twilio, which signs it: the address that it calls, if a proxy changes that'),
});

const kafkaSchema = z.strictObject({
  topic: text.describe('One of the topics that the workspace is allowed'),
  format: z.enum(['json', 'registry']).optional().describe('json unless given'),
  from: z.enum(['latest', 'earliest']).optional().describe('Where reading begins; latest unless given'),
});

const eventSchema = z.strictObject({
  type: text.optional().describe("The vendor's, else the source's name, unless given"),
  id: text.optional().describe("One id counts once. The vendor's, or the record's place, unless given"),
  subject: text.optional().describe("A record's key unless given"),
  time: text.optional().describe('When it happened, in RFC 3339'),
  data: jsonSchema.optional().describe('The body, or the item, unless given'),
});

const subjectSchema = z.strictObject({
  id: text.describe("The subject's id"),
  attributes: jsonSchema.describe('A mapping that is merged into the subject'),
  deleted: text.optional().describe('A CEL condition under which the subject is deleted'),
});

export const sourceSchema = z
  .strictObject({
    $schema: text.optional().describe('For editors'),
    source: workflowNameSchema.describe('Its name, which is also the "source" of its events'),
    description,
    webhook: webhookSchema.optional().describe('Takes requests at /hooks/WORKSPACE/NAME'),
    kafka: kafkaSchema.optional().describe('Reads a topic'),
    each: text.optional().describe('CEL for a list, such as body.events: each item is mapped by itself'),
    if: text.optional().describe('A CEL condition; input that does not meet it is passed over'),
    event: eventSchema.optional().describe('Maps the input to an event'),
    subject: subjectSchema.optional().describe('Keeps a subject current, in place of making an event'),
  })
  .meta({ id: 'SourceDocument' });

export type SourceDocument = z.infer<typeof sourceSchema>;
export type WebhookDocument = z.infer<typeof webhookSchema>;
export type HmacDocument = z.infer<typeof hmacSchema>;
