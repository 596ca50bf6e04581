import { isUtf8 } from 'node:buffer';
import { LIMITS } from '@morrow/contracts';
import { depthOf, elementTexts, isJsonObject, type Json, type JsonObject, memberTexts } from '@morrow/json';
import type { FieldError } from '@morrow/service';
import { decoder, mayBeJson, readData, TOO_DEEP, TOO_LARGE } from './event-data.js';
import { type Arrival, type Carried, readEvent, reportTo } from './event.reader.js';

/** Far past the limit, a body is refused unparsed: each level would cost an allocation. */
const DEEPEST_PARSED = 1000;

/** An HTTP request or a Kafka record. */
export interface Message extends Carried {
  body: Buffer;
  contentType?: string;
  /** The `ce-` or `ce_` headers, decoded and without that prefix. */
  attributes: Record<string, string>;
}

/** All of a message's events, or none. */
export type Reading = { ok: true; events: Arrival[] } | { ok: false; errors: FieldError[] };

const refuse = (code: string, message: string): Reading => ({ ok: false, errors: [{ path: '', code, message }] });
const settle = (events: Arrival[], errors: FieldError[]): Reading =>
  errors.length === 0 ? { ok: true, events } : { ok: false, errors };

export function attributesIn(
  headers: Record<string, string | string[] | undefined>,
  prefix: string,
  decode = (value: string): string => value,
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, value]) => [name.slice(prefix.length), decode(String(value))]),
  );
}

export function readMessage(message: Message): Reading {
  const { attributes, contentType = '', body } = message;
  const binary =
    !/^application\/cloudevents/i.test(contentType) && ('type' in attributes || 'specversion' in attributes);
  if (binary) return readBinary(message);
  if (!isUtf8(body)) return refuse('bad_encoding', 'The body is not valid UTF-8.');
  return readJson(decoder.decode(body), message);
}

function readBinary(message: Message): Reading {
  const { body, contentType } = message;
  if (body.length > LIMITS.eventBytes) return refuse('too_large', TOO_LARGE);
  const errors: FieldError[] = [];
  const report = reportTo(errors, '');
  const { data, encoded } = readData(body, contentType, report);
  const attributes: JsonObject = { ...message.attributes };
  if (contentType && !mayBeJson(contentType)) attributes.datacontenttype = contentType;
  if (encoded) attributes.dataencoding = 'base64';
  return settle([readEvent({ attributes, texts: new Map([['data', data]]) }, message, report)], errors);
}

/** One event or a list of them. Errors have paths below `root`. */
export function readJson(text: string, carried: Carried, root = ''): Reading {
  if (!text.trim()) return refuse('bad_json', 'The body is empty. Send an event, such as {"type":"order.paid"}.');
  const depth = depthOf(text);
  if (depth > DEEPEST_PARSED) return refuse('too_deep', TOO_DEEP);
  let parsed: Json;
  try {
    parsed = JSON.parse(text) as Json;
  } catch (error) {
    return refuse('bad_json', `The body is not valid JSON: ${(error as Error).message}`);
  }

  const values = Array.isArray(parsed) ? parsed : [parsed];
  const isList = values === parsed;
  if (values.length > LIMITS.eventsPerRequest) {
    return refuse(
      'too_many',
      `A request may hold ${LIMITS.eventsPerRequest} events at most; this has ${values.length}.`,
    );
  }
  const events: Arrival[] = [];
  const errors: FieldError[] = [];
  for (const [index, written] of (isList ? elementTexts(text) : [text.trim()]).entries()) {
    const attributes = values[index];
    const report = reportTo(errors, isList ? `${root}[${index}]` : root);
    if (!isJsonObject(attributes))
      report('', 'invalid_type', 'An event must be an object, such as {"type":"order.paid"}.');
    else if (Buffer.byteLength(written) > LIMITS.eventBytes) report('', 'too_large', TOO_LARGE);
    else if (depth > LIMITS.eventDepth && depthOf(written) > LIMITS.eventDepth) report('', 'too_deep', TOO_DEEP);
    else events.push(readEvent({ attributes, texts: memberTexts(written) }, carried, report));
  }
  return settle(events, errors);
}
