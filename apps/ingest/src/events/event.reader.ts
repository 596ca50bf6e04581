import { LIMITS, SUBJECT_DELETED, SUBJECT_UPDATED, type MorrowEvent } from '@morrow/contracts';
import type { JsonObject } from '@morrow/json';
import type { FieldError } from '@morrow/service';
import { parseInstant } from '@morrow/time';
import { intendedAttribute, isExtensionName } from './attribute-name.js';
import { readData, type Report } from './event-data.js';

/** The same over HTTP and Kafka, so that an id sent both ways counts once. */
const DEFAULT_SOURCE = 'api';
const CORE = new Set(['specversion', 'id', 'source', 'type', 'subject', 'time', 'data', 'data_base64']);
const UNSTORABLE = /[\0\p{Surrogate}]/u;
const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;

/** An event that is valid but not yet accepted: it gets what it lacks when it is stamped. */
export type Arrival = Omit<MorrowEvent, 'id' | 'time'> & Partial<Pick<MorrowEvent, 'id' | 'time'>>;

/** One event in any of its modes. */
export interface Envelope {
  attributes: JsonObject;
  /** The JSON text of `data`, and of each attribute that is a number. */
  texts: ReadonlyMap<string, string>;
}

/** What the transport knows of an event, used where the event itself is silent. */
export interface Carried {
  subject?: string;
  traceparent?: string;
  tracestate?: string;
  /** Only a test's sample has a default type, and may have one of Morrow's own. */
  sampleType?: string;
}

export const reportTo =
  (errors: FieldError[], path: string): Report =>
  (attribute, code, message) =>
    errors.push({ path: [path, attribute.slice(0, LIMITS.keyLength)].filter(Boolean).join('.'), code, message });

/** CloudEvents reads null as unset, and an empty cell or variable means the same. */
const isUnset = (value: unknown): value is undefined | null | '' =>
  value === undefined || value === null || value === '';

/** Written by hand rather than as a schema, because it runs for every event. The result counts only if nothing is reported. */
export function readEvent(envelope: Envelope, carried: Carried, report: Report): Arrival {
  const { specversion, time } = envelope.attributes;
  if (!isUnset(specversion) && specversion !== '1.0' && specversion !== 1) {
    report('specversion', 'unsupported_version', 'Only CloudEvents 1.0 is understood.');
  }
  if (isUnset(envelope.attributes.type) && !carried.sampleType) report('type', 'required', 'Every event needs a type.');
  if (!isUnset(time) && (typeof time !== 'string' || parseInstant(time) === undefined)) {
    report('time', 'bad_time', 'Must be an RFC 3339 instant with its offset, such as 2027-03-14T09:30:00Z.');
  }

  const { data, encoded } = dataOf(envelope, report);
  const extensions = extensionsOf(envelope, carried, report);
  const event: Arrival = {
    id: keyOf(envelope, 'id', report),
    source: keyOf(envelope, 'source', report) ?? DEFAULT_SOURCE,
    type: keyOf(envelope, 'type', report) ?? carried.sampleType ?? '',
    subject: keyOf(envelope, 'subject', report) ?? subjectFromKey(carried.subject, report),
    time: typeof time === 'string' && time ? time : undefined,
    data,
    extensions: encoded ? { ...extensions, dataencoding: 'base64' } : extensions,
  };

  if (event.type === SUBJECT_UPDATED) {
    if (event.subject === undefined) report('subject', 'required', `${SUBJECT_UPDATED} needs the subject to update.`);
    if (!data.startsWith('{')) report('data', 'invalid_type', `${SUBJECT_UPDATED} needs an object of attributes.`);
  } else if (event.type === SUBJECT_DELETED) {
    if (event.subject === undefined) report('subject', 'required', `${SUBJECT_DELETED} needs the subject to delete.`);
  } else if (event.type.startsWith('morrow.') && !carried.sampleType) {
    report(
      'type',
      'reserved',
      `Types that start with "morrow." are Morrow's own. Only ${SUBJECT_UPDATED} and ${SUBJECT_DELETED} may be sent.`,
    );
  }
  return event;
}

function keyOf(envelope: Envelope, name: string, report: Report): string | undefined {
  const value = envelope.attributes[name];
  if (isUnset(value)) return undefined;
  if (typeof value === 'string') return checked(value, name, report);
  if (typeof value !== 'number') {
    report(name, 'invalid_type', 'Must be text.');
    return undefined;
  }
  if (Number.isSafeInteger(value)) return String(value);
  const written = envelope.texts.get(name) ?? '';
  if (/e/i.test(written)) report(name, 'inexact', 'A number in this notation may have lost digits. Send it as text.');
  return checked(written.replace(/\.0+$/, ''), name, report);
}

/** A binary key arrives with replacement characters, and would merge subjects that are not the same. */
function subjectFromKey(key: string | undefined, report: Report): string | undefined {
  if (!key) return undefined;
  if (!/[\0\ufffd]/.test(key)) return checked(key, 'key', report);
  report('key', 'bad_character', "The record's key is not text, so the event must name its subject.");
  return undefined;
}

function checked(key: string, name: string, report: Report): string {
  if (key.length > LIMITS.keyLength) report(name, 'too_long', `May be ${LIMITS.keyLength} characters at most.`);
  else if (UNSTORABLE.test(key)) report(name, 'bad_character', 'Must not hold a NUL or half of a surrogate pair.');
  return key;
}

function dataOf({ attributes, texts }: Envelope, report: Report): { data: string; encoded?: true } {
  const { data_base64: base64, datacontenttype: type } = attributes;
  const data = texts.get('data') ?? 'null';
  if (isUnset(base64)) return { data: data === 'null' ? '{}' : data };
  if (data !== 'null') {
    report('data_base64', 'conflict', 'An event has data or data_base64, not both.');
  } else if (typeof base64 !== 'string' || !/^[\w+/-]+={0,2}$/.test(base64)) {
    report('data_base64', 'bad_base64', 'Must be base64.');
  } else {
    return readData(Buffer.from(base64, 'base64'), typeof type === 'string' ? type : undefined, report);
  }
  return { data: '{}' };
}

function extensionsOf({ attributes, texts }: Envelope, carried: Carried, report: Report): MorrowEvent['extensions'] {
  let extensions: MorrowEvent['extensions'];
  for (const name in attributes) {
    const value = attributes[name];
    if (CORE.has(name) || isUnset(value)) continue;
    const isExtension = isExtensionName(name) && typeof value !== 'object';
    // Whoever states a specversion knows the attributes, and may name an extension much like one.
    const intended = isExtension && attributes.specversion ? undefined : intendedAttribute(name, attributes);
    if (intended || !isExtension) {
      const hint = intended ? ` Did you mean "${intended}"?` : '';
      report(name, 'unknown_key', `Not an attribute of an event.${hint} Your own fields go inside "data".`);
    } else if (name === 'traceparent' && !(typeof value === 'string' && TRACEPARENT.test(value))) {
      report(name, 'bad_traceparent', 'Must be a W3C traceparent: 00-<32 hex digits>-<16 hex digits>-01.');
    } else {
      const inexact = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
      (extensions ??= {})[name] = (inexact ? texts.get(name) : value) as string | number | boolean;
    }
  }
  const trace = extensions?.traceparent ? undefined : traceOf(carried);
  return trace ? { ...trace, ...extensions } : extensions;
}

/** A header is added by tooling that the producer may not control, so a bad one is ignored, as W3C asks. */
export function traceOf({ traceparent, tracestate }: Carried): MorrowEvent['extensions'] {
  return traceparent && TRACEPARENT.test(traceparent) ? { traceparent, ...(tracestate && { tracestate }) } : undefined;
}

export const stamp = (event: Arrival, newId: () => string, acceptedTime: string): MorrowEvent => ({
  ...event,
  id: event.id ?? newId(),
  time: event.time ?? acceptedTime,
});
