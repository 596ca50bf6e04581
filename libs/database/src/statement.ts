type Encoder = (value: unknown) => unknown;

/** SQL that each connection prepares once. */
export interface Statement {
  readonly name: string;
  readonly sql: string;
  /** By the parameter's index, for those that travel in binary. */
  readonly encoders: readonly (Encoder | undefined)[];
}

const ELEMENT_OIDS: Record<string, number> = { text: 25, bytea: 17 };
const ARRAY_HEADER_BYTES = 20;
const LONGEST_NAME = 63;

/**
 * Names a statement. A parameter that is always written `$n::text[]` or `$n::bytea[]` is sent in binary, which spares
 * both sides the escaping of every quote in it.
 */
export function statement(name: string, sql: string): Statement {
  if (name.length > LONGEST_NAME) throw new Error(`Postgres would cut the statement name "${name}" short.`);
  const oids = new Map<number, number | undefined>();
  for (const [, position, type] of sql.matchAll(/\$(\d+)(?:::(text|bytea)\[\])?/g)) {
    const index = Number(position) - 1;
    const oid = type === undefined ? undefined : ELEMENT_OIDS[type];
    oids.set(index, oids.has(index) && oids.get(index) !== oid ? undefined : oid);
  }
  const encoders: (Encoder | undefined)[] = [];
  for (const [index, oid] of oids) {
    if (oid !== undefined) encoders[index] = (value) => (Array.isArray(value) ? binaryArray(oid, value) : value);
  }
  return { name, sql, encoders };
}

export function encodeParameters(params: readonly unknown[], encoders: Statement['encoders'] = []): unknown[] {
  return params.map((value, index) => {
    const encode = encoders[index];
    if (encode) return encode(value);
    return Array.isArray(value) && value.every((item) => typeof item === 'number') ? `{${value.join(',')}}` : value;
  });
}

/** Leaves to the driver an array that holds anything but strings, buffers and nulls. */
function binaryArray(oid: number, items: unknown[]): unknown {
  let size = ARRAY_HEADER_BYTES + 4 * items.length;
  for (const item of items) {
    if (typeof item === 'string' || Buffer.isBuffer(item)) size += Buffer.byteLength(item);
    else if (item !== null && item !== undefined) return items;
  }
  const bytes = Buffer.allocUnsafe(size);
  // Dimensions, whether nulls may occur, the element type, the length and the first index.
  [1, 1, oid, items.length, 1].forEach((field, index) => bytes.writeInt32BE(field, 4 * index));
  let at = ARRAY_HEADER_BYTES;
  for (const item of items) {
    let length = -1;
    if (typeof item === 'string') length = bytes.write(item, at + 4);
    else if (Buffer.isBuffer(item)) length = item.copy(bytes, at + 4);
    bytes.writeInt32BE(length, at);
    at += 4 + Math.max(length, 0);
  }
  return bytes;
}
