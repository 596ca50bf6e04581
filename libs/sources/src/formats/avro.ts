// avsc, which the registry's package decodes with, refuses long integers and believes the length of a list, so that one
// damaged record can use up the memory. This reads by the writer's schema alone, straight into what tokens see.
import { isJsonObject, narrowed, type Json, type JsonObject } from '@morrow/json';
import { Unreadable } from '../input.js';
import { finite, LOGICAL_TYPES, shortFloat } from './logical-types.js';
import { DEEPEST } from './text.js';

/** An item may take no bytes at all, so the bytes alone bound nothing. */
const SPARE_VALUES = 10_000;

const misfit = (): Unreadable => new Unreadable('It does not fit its Avro schema.');

class Cursor {
  at = 0;
  depth = 0;
  private valuesLeft: number;

  constructor(readonly bytes: Buffer) {
    this.valuesLeft = 2 * bytes.length + SPARE_VALUES;
  }

  /** Gives where they begin. */
  take(count: number): number {
    if (!(count >= 0 && this.at + count <= this.bytes.length)) throw misfit();
    return (this.at += count) - count;
  }

  text(encoding: BufferEncoding, length = this.int()): string {
    return this.bytes.toString(encoding, this.take(length), this.at);
  }

  int(): number {
    return Number(this.long());
  }

  /** Seven bits to a byte, and the sign in the lowest bit. */
  long(): number | bigint {
    const from = this.at;
    let zigzag = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
      byte = this.bytes[this.take(1)] ?? 0;
      zigzag += (byte & 127) * scale;
    }
    if (zigzag <= Number.MAX_SAFE_INTEGER) return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
    if (this.at - from > 10) throw misfit();
    const exact = this.bytes.subarray(from, this.at).reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 127), 0n);
    return narrowed((exact >> 1n) ^ -(exact & 1n));
  }

  count(values: number): void {
    if ((this.valuesLeft -= values) < 0) throw misfit();
  }

  blocks<T>(read: (cursor: Cursor) => T): T[] {
    const items: T[] = [];
    for (let count = this.int(); count !== 0; count = this.int()) {
      if (count < 0) this.long();
      this.count(Math.abs(count));
      for (let left = Math.abs(count); left > 0; left--) items.push(read(this));
    }
    return items;
  }
}

type Read = (cursor: Cursor) => Json;

const PRIMITIVES: Record<string, Read> = {
  null: () => null,
  boolean: (cursor) => cursor.bytes[cursor.take(1)] !== 0,
  int: (cursor) => cursor.long(),
  long: (cursor) => cursor.long(),
  float: (cursor) => shortFloat(cursor.bytes.readFloatLE(cursor.take(4))),
  double: (cursor) => finite(cursor.bytes.readDoubleLE(cursor.take(8))),
  bytes: (cursor) => cursor.text('base64'),
  string: (cursor) => cursor.text('utf8'),
};

function chosen<T>(options: readonly T[], cursor: Cursor): T {
  const option = options[cursor.int()];
  if (option === undefined) throw misfit();
  return option;
}

const qualified = (name: string, space: string): string => (space && !name.includes('.') ? `${space}.${name}` : name);

class Compiler {
  private readonly named = new Map<string, Read>(Object.entries(PRIMITIVES));

  compile(schema: Json | undefined, space = ''): Read {
    if (Array.isArray(schema)) {
      const branches = schema.map((branch) => this.compile(branch, space));
      return (cursor) => chosen(branches, cursor)(cursor);
    }
    if (isJsonObject(schema)) return this.defined(schema, space);
    const read = typeof schema === 'string' && (this.named.get(qualified(schema, space)) ?? this.named.get(schema));
    if (!read) throw new Unreadable(`Its Avro schema has the unknown type ${JSON.stringify(schema)}.`);
    return read;
  }

  private defined(schema: JsonObject, outer: string): Read {
    const { name, namespace = outer, logicalType, scale } = schema;
    const fullName = typeof name === 'string' ? qualified(name, typeof namespace === 'string' ? namespace : '') : '';
    // A record may hold itself.
    if (fullName) this.named.set(fullName, (cursor) => read(cursor));
    const plain = this.plain(schema, fullName ? fullName.replace(/\.?[^.]*$/, '') : outer);
    const convert = LOGICAL_TYPES.get(logicalType) ?? LOGICAL_TYPES.get(schema['connect.name']);
    const read: Read = convert ? (cursor) => convert(plain(cursor), Number(scale ?? 0)) : plain;
    return read;
  }

  private plain({ type, fields, symbols, size, items, values }: JsonObject, space: string): Read {
    if (type === 'enum') return (cursor) => chosen(symbols as string[], cursor);
    if (type === 'fixed') return (cursor) => cursor.text('base64', Number(size));
    if (type === 'record' || type === 'error') return this.record(fields as { name: string; type: Json }[], space);
    if (type !== 'array' && type !== 'map') return this.compile(type, space);
    const read = this.compile(items ?? values, space);
    if (type === 'array') return (cursor) => cursor.blocks(read);
    return (cursor) => Object.fromEntries(cursor.blocks(() => [cursor.text('utf8'), read(cursor)]));
  }

  private record(fields: { name: string; type: Json }[], space: string): Read {
    const reads = fields.map(({ name, type }) => [name, this.compile(type, space)] as const);
    return (cursor) => {
      if (++cursor.depth > DEEPEST) throw new Unreadable(`It is nested deeper than the limit of ${DEEPEST} levels.`);
      cursor.count(reads.length);
      const record = Object.fromEntries(reads.map(([name, read]) => [name, read(cursor)]));
      cursor.depth -= 1;
      return record;
    };
  }
}

/** `schemas`: those that it refers to, and last the writer's own. */
export function avroDecoder(schemas: readonly string[]): (bytes: Buffer) => Json {
  const compiler = new Compiler();
  const read = schemas.map((schema) => compiler.compile(JSON.parse(schema) as Json)).at(-1) as Read;
  // Serializers write these with no length.
  if (read === PRIMITIVES.bytes) return (bytes) => bytes.toString('base64');
  return (bytes) => {
    const cursor = new Cursor(bytes);
    const value = read(cursor);
    if (cursor.at < bytes.length) throw misfit();
    return value;
  };
}
