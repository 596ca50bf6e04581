import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { LIMITS } from '@morrow/contracts';
import { readJson } from '@morrow/ingest/reader';
import { depthOf, isJsonObject, type Json, type JsonObject, memberTexts, parseJson, stringifyJson } from '@morrow/json';
import { parseInstant } from '@morrow/time';
import { type Line, LineError, linesOf } from '../lines.js';
import { csvEvents } from './csv.events.js';
import { eventTime, type TimeOptions } from './event-time.js';

/** Leaves the refusal of an event that is somewhat too large to the rule about events. */
const LONGEST_LINE = 4 * LIMITS.eventBytes;
const REPORT_EVERY = 1000;
const ONE_A_LINE = 'Each line must hold one whole event, such as {"type":"order.paid"}.';
const NO_ARRAY = `${ONE_A_LINE} For a JSON array: jq -c '.[]' FILE | morrow send -`;

export interface EventFile extends TimeOptions {
  path: string;
  /** Tells this file's rows from equal rows of other files. */
  batch: string;
}

async function* jsonLines(lines: AsyncIterable<Line>): AsyncGenerator<Line> {
  for await (const { line, text } of lines) if (text.trim()) yield { line, text: text.trim() };
}

async function isJsonLines(path: string): Promise<boolean> {
  if (/\.[ct]sv$/i.test(path)) return false;
  if (/\.(jsonl?|ndjson)$/i.test(path)) return true;
  for await (const { text } of jsonLines(linesOf(createReadStream(path), LONGEST_LINE))) return /^\[?\s*\{/.test(text);
  return false;
}

function attributesOf({ line, text }: Line): JsonObject {
  if (text.startsWith('[')) throw new LineError(line, NO_ARRAY);
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    throw new LineError(line, `Not valid JSON: ${(error as Error).message}. ${ONE_A_LINE}`);
  }
  if (!isJsonObject(value)) throw new LineError(line, ONE_A_LINE);
  return value;
}

/** The other members stay as they were written, so no number loses a digit. */
function withMembers(text: string, changes: Record<string, string>): string {
  const members = new Map(memberTexts(text));
  for (const [name, value] of Object.entries(changes)) members.set(name, JSON.stringify(value));
  return `{${[...members].map(([name, value]) => `${JSON.stringify(name)}:${value}`).join(',')}}`;
}

/** Neither the order of keys nor the spelling of a value makes another event. */
function sorted(value: Json): Json {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(members.map(([name, member]) => [name, sorted(member)]));
}

/**
 * The place among the events keeps equal rows apart with no memory of earlier ones, and is moved by neither titles nor
 * empty rows. The content makes an edited row a new event and leaves the others alone.
 */
function stableId(batch: string, place: number, text: string, time?: string): string {
  const content = sorted({ ...(parseJson(text) as JsonObject), id: null, time: parseInstant(time ?? '') ?? null });
  return createHash('sha256')
    .update(stringifyJson([batch, place, content]))
    .digest('hex')
    .slice(0, 32);
}

/** Each event as JSON text that has an id and that the server's own reader accepts. */
export async function* eventsIn(file: EventFile, onBytesRead?: (bytes: number) => void): AsyncGenerator<Line> {
  const read = (await isJsonLines(file.path)) ? jsonLines : csvEvents;
  const bytes = createReadStream(file.path);
  let place = 0;
  for await (const written of read(linesOf(bytes, LONGEST_LINE))) {
    const { line } = written;
    const { id, time } = attributesOf(written);
    const changes: Record<string, string> = {};
    if (++place % REPORT_EVERY === 0) onBytesRead?.(bytes.bytesRead);
    if (time && typeof time === 'string') changes.time = eventTime(line, time, file);
    // One that is too deep is refused below, and would overflow the stack here.
    const needsId = (id ?? '') === '' && depthOf(written.text) <= LIMITS.eventDepth;
    if (needsId) changes.id = stableId(file.batch, place, written.text, changes.time);
    const text = withMembers(written.text, changes);
    const reading = readJson(text, {});
    if (!reading.ok) {
      throw new LineError(
        line,
        reading.errors.map(({ path, message }) => `${path && `${path}: `}${message}`).join(' '),
      );
    }
    yield { line, text };
  }
}
