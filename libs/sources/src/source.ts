import { LIMITS, type MorrowEvent } from '@morrow/contracts';
import { isJsonObject, type Json, type JsonObject } from '@morrow/json';
import { formatInstant, type Instant, type TimeSettings } from '@morrow/time';
import {
  compileSource,
  keyFault,
  sharingBudget,
  type Mapping,
  type Scope,
  type SourceDocument,
} from '@morrow/workflow';
import { recordBodyOf, recordKeyOf, textKeyOf } from './formats/record.js';
import type { Registry } from './formats/registry.js';
import { Unreadable, type SourceInput } from './input.js';
import type { Reply } from './webhooks/scheme.js';
import { Webhook } from './webhooks/webhook.js';

/** Items may repeat a part of the body, but not without end. */
const MOST_CHARACTERS = 2 * LIMITS.requestBytes;

/** What a mapping may read besides its input. */
export interface Surroundings {
  workspace: { vars: JsonObject; settings: TimeSettings };
  /** Without it every record is read as JSON. */
  registry?: Registry;
  now: Instant;
}

export interface Outcome {
  events: MorrowEvent[];
  /** Why the input, or these of its items, could not be mapped. */
  failure?: { reason: string; items?: number[] };
  /** What the sender calls the input, so that it is known when it comes again. */
  id?: string;
  /** The request only tests the address, and this is its answer. */
  challenge?: Reply;
  /** Absent if the input could not be read. */
  decoded?: { body: Json; key: Json };
}

type Seen = NonNullable<Scope['input']>;
type Usual = Pick<MorrowEvent, 'id' | 'type' | 'time' | 'subject'>;

const failed = (reason: string): Outcome => ({ events: [], failure: { reason } });

function keyIn(value: Json | undefined): string | undefined {
  const key = typeof value === 'object' || value === undefined ? '' : String(value);
  return keyFault(key) ? undefined : key;
}

async function readPart<T>(part: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof Unreadable ? new Unreadable(`The ${part} cannot be read. ${error.message}`) : error;
  }
}

/** A source, ready to turn what it is given into events. */
export class Source {
  readonly name: string;
  readonly webhook?: Webhook;
  private readonly mapping: Mapping;

  constructor(readonly document: SourceDocument) {
    this.name = document.source;
    this.webhook = document.webhook && new Webhook(document.webhook);
    this.mapping = compileSource(document);
  }

  /** Fetches the schemas of some records, so that reading them waits for nothing. */
  async prepare(records: readonly Pick<SourceInput, 'body' | 'key'>[], registry: Registry): Promise<void> {
    if (this.document.kafka?.format !== 'registry') return;
    await registry.prepare(records.flatMap(({ body, key }) => (this.mapping.readsKey ? [body, key] : [body])));
  }

  /** Throws only `RegistryAway`. */
  async read(input: SourceInput, surroundings: Surroundings): Promise<Outcome> {
    const { webhook, mapping } = this;
    const registry = this.document.kafka?.format === 'registry' ? surroundings.registry : undefined;
    const { key: keyBytes } = input;
    try {
      const body = await readPart('body', () => (webhook ? webhook.bodyOf(input) : recordBodyOf(input.body, registry)));
      const key =
        keyBytes &&
        (mapping.readsKey ? await readPart('key', () => recordKeyOf(keyBytes, registry)) : textKeyOf(keyBytes));
      const outcome = this.map(input, body, key ?? null, surroundings);
      outcome.decoded = { body, key: key ?? null };
      return outcome;
    } catch (error) {
      if (error instanceof Unreadable) return failed(error.message);
      throw error;
    }
  }

  private map(input: SourceInput, body: Json, key: Json, { workspace, now }: Surroundings): Outcome {
    const fields = isJsonObject(body) ? body : {};
    const challenge = this.webhook?.scheme.challenge?.(fields);
    if (challenge) return { events: [], challenge };
    const vendors = this.webhook?.scheme.usual?.(fields, input);
    const type = keyIn(vendors?.type?.filter((part) => typeof part === 'string').join('.')) ?? this.name;
    const time = formatInstant(input.timestamp ?? now);
    const usual = { id: keyIn(vendors?.id) ?? input.id, type, time, subject: keyIn(key) };
    const seen: Seen = { body, key, headers: this.headersOf(input), query: input.query ?? {}, timestamp: time };
    const scope = { input: seen, vars: workspace.vars, now, timezone: workspace.settings.timezone ?? 'UTC' } as Scope;
    return { id: usual.id, ...sharingBudget(() => this.mapAll(scope, usual, input.items)) };
  }

  /** HTTP's names come in lower case, and are found however a token writes them. */
  private headersOf({ headers }: SourceInput): JsonObject {
    const seen = { ...headers };
    for (const name of this.webhook ? this.mapping.headersRead : []) {
      const value = headers[name.toLowerCase()];
      if (typeof value === 'string') Object.defineProperty(seen, name, { value });
    }
    return seen;
  }

  private mapAll(scope: Scope, usual: Usual, only?: readonly number[]): Outcome {
    const { each } = this.mapping;
    if (!each) {
      const event = this.mapOne(scope, usual);
      return typeof event === 'string' ? failed(event) : { events: event };
    }
    if (scope.input?.body === null) return { events: [] };
    const items = each.evaluate(scope);
    if (!items.ok) return failed(`each: ${items.message}`);
    const wanted = only && new Set(only);
    const outcome: Outcome = { events: [] };
    let characters = 0;
    for (const [index, item] of items.value.entries()) {
      if (wanted?.has(index) === false) continue;
      const event = this.mapOne({ ...scope, item, index }, { ...usual, id: `${usual.id}-${index}` });
      if (typeof event === 'string')
        (outcome.failure ??= { reason: `Item ${index}: ${event}`, items: [] }).items?.push(index);
      else outcome.events.push(...event);
      if (typeof event !== 'string' && (characters += event[0]?.data.length ?? 0) > MOST_CHARACTERS) {
        return failed(`The events of one input may have ${MOST_CHARACTERS / 2 ** 20} MiB of data together.`);
      }
    }
    return outcome;
  }

  /** The event, if there is one, or why it cannot be made. */
  private mapOne(scope: Scope, usual: Usual): MorrowEvent[] | string {
    const mapped = this.mapping.map(scope);
    if (!mapped.ok) return mapped.message;
    if (!mapped.value) return [];
    const { id = usual.id, type = usual.type, time = usual.time, subject = usual.subject, data } = mapped.value;
    if (mapped.value.type === undefined && type.startsWith('morrow.'))
      return `The type "${type}" is reserved. Give the event one.`;
    return [{ id, source: this.name, type, subject: subject ?? undefined, time, data }];
  }
}
