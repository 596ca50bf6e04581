import { RUN_ERRORED, SUBJECT_DELETED, SUBJECT_UPDATED } from '@morrow/contracts';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '@morrow/json';
import type { Listener, Match } from '../compiled.js';
import { quote } from '../document/failure.js';
import { listed } from '../document/words.js';
import { compileCondition } from '../expressions/cel/condition.js';
import { keyFault } from '../expressions/liquid/key.template.js';
import { compileText } from '../expressions/liquid/template.js';
import type { Location } from '../expressions/location.js';
import type { ListenerDocument, MatchDocument } from '../steps/listener.schema.js';

const OWN_EVENTS = [RUN_ERRORED, SUBJECT_UPDATED, SUBJECT_DELETED];

/** `.name`, `[0]`, or any name in brackets and quotes, where a backslash escapes the next character. */
const MEMBER = /\.([^.\s\p{C}{}[\]]+)|\[ *(?:(\d+)|"((?:[^"\\]|\\["'\\])*)"|'((?:[^'\\]|\\["'\\])*)') *\]/gu;
const MATCH_PATH = new RegExp(`^(subject|id|source|type|time|data(${MEMBER.source})*)$`, 'u');

const keysOf = (path: string): string[] =>
  [...`.${path}`.matchAll(MEMBER)].map(
    ([, name, index, double, single]) => name ?? index ?? (double ?? single ?? '').replace(/\\(.)/g, '$1'),
  );

/** The value at a `match` path, as the text by which it is compared. */
export function valueAt(event: JsonObject, path: string): string | undefined {
  let value: Json | undefined = event;
  for (const key of keysOf(path)) {
    if (Array.isArray(value)) value = /^\d+$/.test(key) ? value[Number(key)] : undefined;
    else value = isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  if (value === undefined || value === null || value === '') return undefined;
  return typeof value === 'string' ? value : stringifyJson(value);
}

export function checkEventType(location: Location, type: string): void {
  const fault = keyFault(type);
  if (fault) location.report('bad_event', `The event type ${fault}.`);
  else if (location.hasTokens(type) || type.includes('*') || type !== type.trim()) {
    location.report(
      'bad_event',
      'An event type is compared exactly, so it cannot hold tokens, wildcards or outer spaces.',
    );
  } else if (type.startsWith('morrow.') && !OWN_EVENTS.includes(type)) {
    location.report('reserved_event', `Morrow's own events are ${listed(OWN_EVENTS, 'and')}.`);
  }
}

function compileMatch(location: Location, match: MatchDocument): Match {
  const path = typeof match === 'string' ? match : match.path;
  if (keyFault(path) || location.hasTokens(path) || !MATCH_PATH.test(path)) {
    (typeof match === 'string' ? location : location.at('path')).report(
      'bad_match',
      `${quote(path)} is not a path in an event, such as subject, data.order_id or data["issue key"].`,
    );
  }
  if (typeof match === 'string') return { path };
  return { path, equals: location.at('equals').expression((inner) => compileText(inner, match.equals)) };
}

export function compileListener(location: Location, { event, match, if: condition }: ListenerDocument): Listener {
  checkEventType(location.at('event'), event);
  const listener: Listener = {
    event,
    source: stringifyJson([event, match, condition ?? null] as Json),
    match: Array.isArray(match)
      ? match.map((each, index) => compileMatch(location.at('match', index), each))
      : [compileMatch(location.at('match'), match)],
  };
  if (condition !== undefined) listener.if = compileCondition(location.at('if').seeing('incoming', 'steps'), condition);
  return listener;
}
