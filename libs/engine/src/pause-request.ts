import { LIMITS } from '@morrow/contracts';
import { formatInstant, readDuration, resolveTiming, type Instant, type TimeSettings } from '@morrow/time';
import type { Evaluated } from '@morrow/workflow';
import { z } from 'zod';
import type { Pause, PauseScope } from './workspace.js';

export const MAIL_ENDPOINT = 'mail server';

export const topicEndpoint = (topic: string): string => `topic ${encodeURIComponent(topic).slice(0, 256)}`;

export const httpEndpoint = ({ hostname, port, protocol }: URL): string =>
  `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;

/** As the executor names it, or a host alone. */
function readEndpoint(text: string): string | undefined {
  if (/^(mail +server$|smtps?:\/\/)/i.test(text)) return MAIL_ENDPOINT;
  const topic = /^topic +([\w.-]+)$/i.exec(text)?.[1];
  if (topic) return topicEndpoint(topic);
  const hasScheme = text.includes('://');
  // The parser drops a default port, and no port is the default of both of these.
  const [url, other] = ['http', 'https'].map((scheme) => URL.parse(hasScheme ? text : `${scheme}://${text}`));
  if (!url || !/^https?:$/.test(url.protocol) || !/^([\w-]+(\.[\w-]+)*\.?|\[.+\])$/.test(url.hostname))
    return undefined;
  if (!hasScheme && /^https?$/.test(url.hostname)) return undefined;
  url.hostname = url.hostname.replace(/\.$/, '');
  if (hasScheme) return httpEndpoint(url);
  const port = url.port || other?.port;
  return port ? `${url.hostname}:${port}` : url.hostname;
}

const plainText = (most: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1)
    .max(most)
    .refine((text) => !/[\0\p{Surrogate}]/u.test(text), 'It may hold no NUL and no half of a character.');

export const perSecondSchema = z.number().min(0.001).max(1_000_000);

export const pauseScopeShape = {
  workflow: plainText(LIMITS.keyLength).optional().describe('`$later` stands for the calls of /v1/later'),
  step: plainText(LIMITS.keyLength)
    .optional()
    .describe('With `workflow`: an action, or a block or loop with all in it'),
  endpoint: plainText(2048)
    .transform((text, context) => {
      const endpoint = readEndpoint(text);
      const message = 'Expected an http or https URL, a host, a host and port, "mail server" or "topic NAME".';
      if (endpoint === undefined) context.addIssue({ code: 'custom', message });
      return endpoint ?? z.NEVER;
    })
    .optional()
    .describe(
      'A URL, which stands for its host and port; a host, with or without a port; `mail server`; or `topic NAME`',
    ),
  all: z.boolean().optional().describe('The whole workspace'),
};

export const pauseShape = {
  ...pauseScopeShape,
  until: z
    .union([plainText(200), z.number()])
    .transform(String)
    .optional()
    .describe("When it ends by itself: a time as in a timing's `until`, or a duration"),
  perSecond: perSecondSchema.optional().describe('The rate at which what it held goes when it ends'),
  reason: plainText(500).optional(),
};

export function checkScope(given: z.output<z.ZodObject<typeof pauseScopeShape>>, context: z.RefinementCtx): void {
  const { workflow, step, endpoint, all } = given;
  if (step !== undefined && workflow === undefined)
    context.addIssue({ code: 'custom', path: ['step'], message: 'A step needs its "workflow".' });
  else if ([workflow, endpoint, all].filter(Boolean).length !== 1)
    context.addIssue({ code: 'custom', message: 'Give exactly one of "workflow", "endpoint" and "all": true.' });
}

export function readPauseEnd(until: string, now: Instant, settings: TimeSettings): Evaluated<Instant> {
  const context = { reference: now, now, settings };
  let read = resolveTiming({ until }, context);
  if (!read.ok && readDuration(until).ok) read = resolveTiming({ for: until }, context);
  if (!read.ok) return read;
  return read.at > now
    ? { ok: true, value: read.at }
    : { ok: false, code: 'already_passed', message: `That is ${formatInstant(read.at)}, which has passed.` };
}

export const hasSameScope = (a: PauseScope, b: PauseScope): boolean =>
  a.workflow === b.workflow && a.step === b.step && a.endpoint === b.endpoint;

/** Ending a pause again changes only its rate. */
export const endedAt = (pause: Pause, at: Instant, perSecond = pause.perSecond): Pause => ({
  ...pause,
  endsAt: Math.min(pause.endsAt ?? at, at),
  perSecond,
});
