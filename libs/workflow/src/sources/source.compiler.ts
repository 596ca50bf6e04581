import { LIMITS, SUBJECT_DELETED, SUBJECT_UPDATED, type MorrowEvent } from '@morrow/contracts';
import { isJsonObject, parseJson, stringifyJson, type Json, type JsonObject } from '@morrow/json';
import { parseInstant } from '@morrow/time';
import { unreserved, withinEventLimits } from '../actions/emit.action.js';
import { StepFailure } from '../document/failure.js';
import type { CheckOptions } from '../document/problem.js';
import { compileCondition, compileItems } from '../expressions/cel/condition.js';
import type { Evaluated, Expression, Failure, Render, Scope } from '../expressions/expression.js';
import { checkedKey } from '../expressions/liquid/key.template.js';
import { compileValue } from '../expressions/liquid/template.js';
import { TEMPLATES } from '../expressions/liquid/templates.js';
import { Compilation, Location } from '../expressions/location.js';
import { COMMON } from '../expressions/variables.js';
import type { SourceDocument } from './source.schema.js';

/** Debezium sends this for a large column that did not change: as text, as bytes, or as a list's one item. */
const UNCHANGED = ['__debezium_unavailable_value', btoa('__debezium_unavailable_value')];
const isUnchanged = (value: Json): boolean => UNCHANGED.includes((Array.isArray(value) ? value[0] : value) as string);

/** What a mapping says of an event. Whatever it leaves out is the usual of its source. */
export type Mapped = Pick<MorrowEvent, 'data'> &
  Partial<Pick<MorrowEvent, 'type' | 'id' | 'time'>> & {
    /** null: it has none. */
    subject?: string | null;
  };

export interface Mapping {
  each?: Expression<Json[]>;
  /** For the input, or for one item. Nothing if it is passed over. */
  map(scope: Scope): Evaluated<Mapped | undefined>;
  readsKey: boolean;
  /** As they are written. */
  headersRead: readonly string[];
}

/** Thrown past the parts of a mapping that come after the one that failed. */
class Unmapped extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** The same expression, naming its place when it fails. */
function named<T>(place: string, expression: Expression<T>): Render<T> {
  return (scope) => {
    const result = expression.evaluate(scope);
    if (result.ok) return result.value;
    throw new Unmapped({ ...result, message: `${place}: ${result.message}` });
  };
}

const part = <T>(location: Location, build: (location: Location) => Render<T>): Render<T> =>
  named(location.path.join('.'), location.expression(build));

function keyOf(value: Json, what: string): string {
  if (typeof value === 'object') throw new StepFailure('bad_key', `The ${what} must be text or a number.`);
  return checkedKey(String(value), what);
}

function timeOf(value: Json): string {
  if (typeof value === 'string' && parseInstant(value) !== undefined) return value;
  throw new StepFailure('bad_time', `${stringifyJson(value).slice(0, 80)} is not in RFC 3339. "| date" converts it.`);
}

function field<T>(location: Location, template: string | undefined, read: (value: Json) => T): Render<T | undefined> {
  if (template === undefined) return () => undefined;
  return part(location, (inner) => {
    const value = compileValue(inner, template);
    return (scope) => read(value(scope));
  });
}

const fitting = (data: string): string => withinEventLimits(data, "The event's data", LIMITS.eventBytes);

function compileEvent(location: Location, { each, event = {} }: SourceDocument): Render<Mapped> {
  const type = field(location.at('type'), event.type, (value) => unreserved(keyOf(value, 'type')));
  const id = field(location.at('id'), event.id, (value) => keyOf(value, 'id'));
  const subject = field(location.at('subject'), event.subject, (value) =>
    value === null || value === '' ? null : keyOf(value, 'subject'),
  );
  const time = field(location.at('time'), event.time, timeOf);
  const data = part(location.at('data'), (inner): Render<string> => {
    if (event.data === undefined) inner.varies();
    const text: Render<string> =
      event.data === undefined
        ? (scope) => stringifyJson((each ? scope.item : scope.input?.body) ?? {})
        : inner.compile.json(inner, event.data);
    return (scope) => fitting(text(scope));
  });
  return (scope) => ({
    type: type(scope),
    id: id(scope),
    subject: subject(scope),
    time: time(scope),
    data: data(scope),
  });
}

function attributesOf(text: string): string {
  if (!text.startsWith('{')) throw new StepFailure('wrong_type', 'Attributes must be a mapping of names to values.');
  if (!UNCHANGED.some((mark) => text.includes(mark))) return fitting(text);
  const members = Object.entries(parseJson(text) as JsonObject).filter(([, value]) => !isUnchanged(value));
  return fitting(stringifyJson(Object.fromEntries(members)));
}

const isTombstone = ({ input }: Scope): boolean => input?.body === null;
const isDebeziumDelete = (body: Json | undefined): boolean => isJsonObject(body) && body.op === 'd' && 'before' in body;

/** Undefined where it cannot be evaluated. */
function verdictOf(condition: Expression<boolean> | undefined, scope: Scope): boolean | undefined {
  const result = condition?.evaluate(scope);
  return result?.ok ? result.value : undefined;
}

function compileEventSource(
  location: Location,
  document: SourceDocument,
  condition?: Expression<boolean>,
): Render<Mapped | undefined> {
  const event = compileEvent(location.at('event'), document);
  const isMet = condition && named('if', condition);
  return (scope) =>
    (isTombstone(scope) ? verdictOf(condition, scope) : (isMet?.(scope) ?? true)) ? event(scope) : undefined;
}

function compileSubjectSource(
  location: Location,
  subject: NonNullable<SourceDocument['subject']>,
  condition?: Expression<boolean>,
): Render<Mapped | undefined> {
  const id = field(location.at('id'), subject.id, (value) => keyOf(value, 'subject'));
  const attributes = part(location.at('attributes'), (inner): Render<string> => {
    const text = inner.compile.json(inner, subject.attributes);
    return (scope) => attributesOf(text(scope));
  });
  const deleted = subject.deleted === undefined ? undefined : compileCondition(location.at('deleted'), subject.deleted);
  const [isMet, isDeleted] = [condition && named('if', condition), deleted && named('subject.deleted', deleted)];
  const deletion = (scope: Scope): Mapped => ({ type: SUBJECT_DELETED, subject: id(scope), data: '{}' });

  function change(scope: Scope): Mapped | undefined {
    if (isMet?.(scope) === false) return undefined;
    if (isDeleted?.(scope) ?? isDebeziumDelete(scope.input?.body)) return deletion(scope);
    return { type: SUBJECT_UPDATED, subject: id(scope), data: attributes(scope) };
  }

  return (scope) => {
    if (!isTombstone(scope)) return change(scope);
    if (!deleted || verdictOf(deleted, scope))
      return verdictOf(condition, scope) === false ? undefined : deletion(scope);
    // Records with a body mark the deletions here, so one has come before this. It may say too little to repeat that.
    try {
      return isMet?.(scope) === false ? undefined : deletion(scope);
    } catch (error) {
      if (error instanceof Unmapped) return undefined;
      throw error;
    }
  };
}

export function sourceLocation({ kafka }: SourceDocument, options?: CheckOptions): Location {
  const given = kafka ? ['key', 'timestamp'] : ['query'];
  const variables = ['body', 'headers', ...given, 'item', 'index', ...COMMON];
  return new Location(new Compilation(TEMPLATES, options, new Set(), false, variables));
}

export function compileSource(document: SourceDocument, root = sourceLocation(document)): Mapping {
  const each = document.each === undefined ? undefined : compileItems(root.at('each'), document.each);
  const location = each ? root.seeing('item', 'index') : root;
  const condition = document.if === undefined ? undefined : compileCondition(location.at('if'), document.if);
  const render = document.subject
    ? compileSubjectSource(location.at('subject'), document.subject, condition)
    : compileEventSource(location, document, condition);
  const { reads, headersRead } = root.compilation;
  return {
    each,
    readsKey: reads.has('key'),
    headersRead: [...headersRead],
    map(scope) {
      try {
        return { ok: true, value: render(scope) };
      } catch (error) {
        if (error instanceof Unmapped) return error.failure;
        throw error;
      }
    },
  };
}
