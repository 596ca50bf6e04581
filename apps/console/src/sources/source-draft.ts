import { asYaml, readYaml, rewrite, writeYaml } from '../editor/draft/source.js';
import { listOf, memberOf, type Path, textOf, valueAt, withValue } from '../editor/draft/value.js';
import { schemeOf } from './schemes.js';

/** The choices that decide which fields there are. */
interface Choices {
  input: string;
  scheme: string;
  makes: string;
}

interface Part {
  path: Path;
  /** Whether the document has it under these choices. */
  when?: (choices: Choices) => boolean;
  /** Unless given, text. A list has a line for each item. */
  shape?: 'list' | 'data';
}

const isWebhook = ({ input }: Choices): boolean => input === 'webhook';
const signed = (scheme: string) => (choices: Choices) => isWebhook(choices) && choices.scheme === scheme;
const hmac = (key: string): Part => ({ path: ['webhook', 'verify', 'hmac', key], when: signed('hmac') });
const kafka = (key: string): Part => ({ path: ['kafka', key], when: ({ input }) => input === 'kafka' });
const made = (kind: string, key: string, shape?: 'data'): Part => ({
  path: [kind, key],
  when: ({ makes }) => makes === kind,
  shape,
});

export const PARTS = {
  name: { path: ['source'] },
  description: { path: ['description'] },
  secret: { path: ['webhook', 'secret'], when: isWebhook, shape: 'list' },
  url: { path: ['webhook', 'url'], when: signed('twilio') },
  tokenHeader: { path: ['webhook', 'verify', 'token', 'header'], when: signed('token') },
  header: hmac('header'),
  algorithm: hmac('algorithm'),
  encoding: hmac('encoding'),
  prefix: hmac('prefix'),
  topic: kafka('topic'),
  format: kafka('format'),
  from: kafka('from'),
  each: { path: ['each'] },
  if: { path: ['if'] },
  type: made('event', 'type'),
  id: made('event', 'id'),
  subject: made('event', 'subject'),
  time: made('event', 'time'),
  data: made('event', 'data', 'data'),
  subjectId: made('subject', 'id'),
  attributes: made('subject', 'attributes', 'data'),
  deleted: made('subject', 'deleted'),
} satisfies Record<string, Part>;
export type PartName = keyof typeof PARTS;

/** What is in every field, also in those that the choices leave out of the document. */
export type Typed = Choices & Record<PartName, string>;

/** `text` is `base` with the form's changes, so comments and keys that have no field stay. */
export interface SourceDraft {
  base: string;
  typed: Typed;
  text: string;
  /** Why `base` is not YAML, and so has no form. */
  fault?: string;
  /** The fields whose text is no value yet, and why. */
  unread: Partial<Record<PartName, string>>;
}

const ALL = Object.entries(PARTS) as [PartName, Part][];
export const isUsed = (name: PartName, choices: Choices): boolean => (PARTS[name] as Part).when?.(choices) ?? true;

function shown(value: unknown, { shape }: Part): string {
  if (shape === 'list') return listOf(value).map(textOf).join('\n');
  const isPlain = !shape || value === undefined || (typeof value === 'string' && /^\s*\{[{%]/.test(value));
  return isPlain ? textOf(value) : writeYaml(value).trimEnd();
}

/** Throws for text that is no value. */
function valueOf(typed: string, name: PartName, { shape }: Part): unknown {
  // A signature may stand after a space.
  const text = name === 'prefix' ? typed.trimStart() : typed.trim();
  if (!text) return undefined;
  if (shape === 'list') return text.includes('\n') ? text.split('\n') : text;
  if (!shape || /^\{[{%]/.test(text)) return text;
  const reading = readYaml(text);
  if (!reading.ok) throw new Error(reading.message);
  return reading.value;
}

function choicesOf(document: unknown, before?: Choices): Choices {
  const has = (key: string): boolean => memberOf(document, key) !== undefined;
  return {
    input: has('kafka') && !has('webhook') ? 'kafka' : 'webhook',
    scheme: schemeOf(document) || (before?.scheme ?? 'stripe'),
    makes: has('subject') && !has('event') ? 'subject' : 'event',
  };
}

/** A draft of a text as it was stored or typed. What `before` had in fields that the text does not use is kept. */
export function draftOf(text: string, before?: Typed): SourceDraft {
  const reading = readYaml(text);
  const document = reading.ok ? reading.value : undefined;
  const choices = choicesOf(document, before);
  const fields = ALL.map(([name, part]) => [
    name,
    before && !isUsed(name, choices) ? before[name] : shown(valueAt(document, part.path), part),
  ]);
  const typed = !reading.ok && before ? before : ({ ...Object.fromEntries(fields), ...choices } as Typed);
  return { base: text, typed, text, fault: reading.ok ? undefined : reading.message, unread: {} };
}

export const openDraft = (stored = 'source: ""\nwebhook:\n  verify: stripe\n'): SourceDraft => draftOf(asYaml(stored));

export function filledIn({ base, typed: before }: SourceDraft, change: Partial<Typed>): SourceDraft {
  const typed = { ...before, ...change };
  const reading = readYaml(base);
  const stored = reading.ok ? reading.value : undefined;
  let document = stored;
  const set = (path: Path, value: unknown): void => {
    if (value !== valueAt(document, path)) document = withValue(document, path, value);
  };
  const { input, scheme, makes } = typed;
  set([input === 'kafka' ? 'webhook' : 'kafka'], undefined);
  set([makes === 'subject' ? 'event' : 'subject'], undefined);
  // Even with nothing in them, these two say what the source is.
  if (input === 'kafka') set(['kafka'], memberOf(document, 'kafka') ?? {});
  if (makes === 'subject') set(['subject'], memberOf(document, 'subject') ?? {});
  if (input === 'webhook') {
    const isMapped = scheme === 'hmac' || (scheme === 'token' && typed.tokenHeader.trim() !== '');
    set(['webhook', 'verify'], isMapped ? { [scheme]: valueAt(stored, ['webhook', 'verify', scheme]) ?? {} } : scheme);
  }
  const unread: SourceDraft['unread'] = {};
  for (const [name, part] of ALL) {
    try {
      if (!isUsed(name, typed)) set(part.path, undefined);
      else if (typed[name] !== shown(valueAt(document, part.path), part))
        set(part.path, valueOf(typed[name], name, part));
    } catch (error) {
      unread[name] = (error as Error).message;
    }
  }
  return { base, typed, text: rewrite(base, stored, document), unread };
}
