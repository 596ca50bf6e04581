const NOT_NATIVE = new TypeError('RawJson can be written only by stringifyJson.');

/** Valid JSON text that `stringifyJson` embeds as it is. */
export class RawJson {
  constructor(readonly text: string) {}

  toJSON(): never {
    throw NOT_NATIVE;
  }
}

/** `JSON.stringify`, except that a `bigint` is written as its digits, `RawJson` verbatim, and `undefined` as `null`. */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? 'null';
  } catch (error) {
    // The native writer refuses both special values, so ordinary data pays nothing for the search.
    if (error instanceof RangeError) throw error;
    return write(value) ?? 'null';
  }
}

function write(value: unknown): string | undefined {
  if (typeof value === 'bigint') return value.toString();
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${Array.from(value, (element) => write(element) ?? 'null').join(',')}]`;
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === 'function') return write(toJSON.call(value));
  const members: string[] = [];
  for (const [name, member] of Object.entries(value)) {
    const text = write(member);
    if (text !== undefined) members.push(`${JSON.stringify(name)}:${text}`);
  }
  return `{${members.join(',')}}`;
}
