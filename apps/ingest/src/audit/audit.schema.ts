import { keyText, pageQuery } from '@morrow/service';
import { instantSchema } from '@morrow/time';
import { z } from 'zod';
import { anyObject, instantText } from '../shapes.js';

export const auditQuery = pageQuery.extend({
  action: keyText.optional().describe('Such as `wait.cancel`, or `wait` for all that begin so.'),
  key: keyText.optional().describe("A key's name or id. The root key's is `root`."),
  from: instantSchema.optional().describe('Only changes at this instant or later.'),
  to: instantSchema.optional().describe('Only changes before this instant.'),
});
export type AuditQuery = z.output<typeof auditQuery>;

export const entrySchema = z
  .object({
    id: z.string(),
    at: instantText,
    workspace: z.string().describe('The one that was changed.'),
    action: z.string(),
    key: z.string().describe("The key's name."),
    keyId: z.string().describe('Tells keys of one name apart. Only the root key has `root`.'),
    target: z.string().optional().describe('The name or id of what was changed.'),
    filter: anyObject.optional().describe('Of a request for many.'),
    count: z.int().optional().describe('How many it has changed.'),
    details: anyObject.optional(),
  })
  .meta({ id: 'AuditEntry' });
export type Entry = z.output<typeof entrySchema>;
