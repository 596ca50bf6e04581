const NOT_NATIVE = new TypeError('RawJson can be written only by stringifyJson.');

/** Valid JSON text that `stringifyJson` embeds as it is. */
export class RawJson {
  constructor(readonly text: string) {}

  toJSON(): never {
    throw NOT_NATIVE;
  }
}

/** `JSON.stringify`, except that a `bigint` is written as its digits, `RawJson` verbatim, and `undefined` as `null`. */
export function stringifyJson(value: unknown, indent = 0): string {
  try {
    return (indent ? JSON.stringify(value, null, indent) : JSON.stringify(value)) ?? 'null';
  } catch (error) {
    // The native writer refuses both special values, so ordinary data pays nothing for the search.
    if (error instanceof RangeError) throw error;
    return write(value, ' '.repeat(indent)) ?? 'null';
  }
}

function write(value: unknown, step: string, margin = step && '\n'): string | undefined {
  if (typeof value === 'bigint') return value.toString();
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof RawJson) return value.text;
  const inner = margin + step;
  const laidOut = (items: string[]): string => (items.length > 0 ? inner + items.join(`,${inner}`) + margin : '');
  if (Array.isArray(value))
    return `[${laidOut(Array.from(value, (element) => write(element, step, inner) ?? 'null'))}]`;
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === 'function') return write(toJSON.call(value), step, margin);
  const members: string[] = [];
  for (const [name, member] of Object.entries(value)) {
    const text = write(member, step, inner);
    if (text !== undefined) members.push(`${JSON.stringify(name)}:${step && ' '}${text}`);
  }
  return `{${laidOut(members)}}`;
}
