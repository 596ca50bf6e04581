import { changesSubject, LIMITS, RUN_STATUSES, SUBJECT_DELETED, SUBJECT_UPDATED } from '@morrow/contracts';
import { isJsonObject } from '@morrow/json';
import { instantSchema, timeSettingsSchema } from '@morrow/time';
import { z } from 'zod';
import { checkScope, pauseScopeShape, pauseShape } from '../pause-request.js';
import { responseSchema } from './responses.js';

const text = z.union([z.string().min(1).max(LIMITS.keyLength), z.number(), z.bigint()]).transform(String);
// Not z.record, which copies the object and loses a key named __proto__.
const object = z
  .unknown()
  .refine((value) => isJsonObject(value), 'Expected an object')
  .meta({ type: 'object' });

const event = z
  .strictObject({
    type: z.string().min(1).max(LIMITS.keyLength),
    id: text.optional(),
    source: z.string().optional(),
    subject: text.optional(),
    time: z.string().optional(),
    data: z.unknown().optional(),
  })
  .refine(({ type }) => !type.startsWith('morrow.') || changesSubject(type), {
    path: ['type'],
    message: `Types that start with "morrow." are reserved, except ${SUBJECT_UPDATED} and ${SUBJECT_DELETED}`,
  })
  .refine(({ type, subject, data = {} }) => !changesSubject(type) || (subject && isJsonObject(data)), {
    message: 'A change to a subject needs that subject, and an object as its data',
  });

const waits = z.strictObject({
  workflow: z.string(),
  step: z.string().optional().describe("Without it: the workflow's schedule, or if it has none, all its waits"),
  subject: text.optional(),
});
const version = z.int().min(1);
const toggle = z.strictObject({ workflow: z.string(), step: z.string().optional() });

const happenings = {
  subject: z.strictObject({ id: text, attributes: object }).describe('Replaces the attributes'),
  event,
  cancel: waits,
  runNow: waits,
  reschedule: waits.extend({ until: z.union([z.string(), z.number()]).transform(String) }),
  disable: toggle,
  enable: toggle,
  delete: z.union([z.strictObject({ workflow: z.string() }), z.strictObject({ subject: text })]),
  publish: object.describe('A workflow'),
  pause: z.strictObject(pauseShape).superRefine(checkScope),
  unpause: z
    .strictObject({ ...pauseScopeShape, perSecond: pauseShape.perSecond })
    .superRefine(checkScope)
    .describe('Ends the pauses that have this very scope'),
  migrate: z
    .strictObject({
      workflow: z.string(),
      to: version.optional().describe('By default the newest'),
      from: version.optional(),
      subject: text.optional(),
      retime: z.boolean().optional(),
    })
    .describe('Moves unfinished runs to another version'),
  resume: z
    .strictObject({ workflow: z.string(), subject: text.optional(), to: version.or(z.literal('newest')).optional() })
    .describe('Resumes the runs that ended with errors'),
  outage: z.string().describe('A duration in which events are accepted and nothing is processed'),
};

const entry = z
  .strictObject(happenings)
  .partial()
  .extend({ at: instantSchema, test: z.boolean().optional().describe('Beside `event`: test runs, with `send`') })
  .refine((value) => Object.keys(happenings).filter((key) => key in value).length === 1, {
    message: `An entry has exactly one of ${Object.keys(happenings).join(', ')}`,
  });

const expectation = z.strictObject({
  actions: z
    .array(
      z.strictObject({
        at: instantSchema.optional(),
        workflow: z.string().optional(),
        step: z.string().optional(),
        subject: text.optional(),
        request: z.unknown().optional(),
      }),
    )
    .optional()
    .describe('Every attempt, one for one. Keys that are left out may be anything, except inside a `body`'),
  runs: z
    .array(
      z.strictObject({
        workflow: z.string().optional(),
        subject: text.optional(),
        status: z.enum(RUN_STATUSES).optional(),
        steps: z
          .record(z.string(), z.string())
          .optional()
          .describe('By `id` or `id#index`: a status, then any note codes'),
      }),
    )
    .optional()
    .describe('Every run, oldest first'),
});

export const scenarioSchema = z
  .strictObject({
    workspace: timeSettingsSchema.safeExtend({ vars: object.optional() }).optional(),
    workflows: z.array(object).max(100),
    start: instantSchema,
    end: instantSchema.describe('Included'),
    responses: z
      .record(z.string(), z.union([z.array(responseSchema), responseSchema]))
      .optional()
      .describe('By step id, across runs: a list, and then 200; or one, for every attempt'),
    jitter: z.enum(['least', 'most']).optional().describe("Gives every wait that end of its timing's `jitter`"),
    timeline: z.array(entry).default([]),
    expect: expectation.optional(),
  })
  .superRefine(({ start, end, timeline }, context) => {
    const early = (path: (string | number)[]): void =>
      context.addIssue({ code: 'custom', path, message: "This is before the scenario's start" });
    if (end < start) early(['end']);
    for (const [index, { at }] of timeline.entries()) if (at < start) early(['timeline', index, 'at']);
  })
  .meta({ id: 'Scenario' });

export type Scenario = z.output<typeof scenarioSchema>;
export type TimelineEntry = Scenario['timeline'][number];
export type Expectation = z.output<typeof expectation>;
