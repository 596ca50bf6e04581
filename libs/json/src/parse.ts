import type { Json, JsonObject } from './json.js';
import { stringEnd } from './slices.js';

/** Every integer of up to 15 digits is safe. */
const MAY_HOLD_LONG_INTEGER = /\d{16}/;

/**
 * `JSON.parse`, except that an integer too long for a double becomes a `bigint`.
 * @throws SyntaxError
 */
export function parseJson(text: string): Json {
  const rounded = JSON.parse(text) as Json;
  if (!MAY_HOLD_LONG_INTEGER.test(text)) return rounded;
  const quoted = quoteLongIntegers(text);
  return quoted.length === text.length ? rounded : restore(rounded, JSON.parse(quoted) as Json);
}

function quoteLongIntegers(text: string): string {
  const token = /"|-?\d[\d.eE+-]*/g;
  let quoted = '';
  let copiedTo = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === '"') {
      token.lastIndex = stringEnd(text, match.index);
    } else if (/^-?\d{16,}$/.test(found) && !Number.isSafeInteger(Number(found))) {
      quoted += `${text.slice(copiedTo, match.index)}"${found}"`;
      copiedTo = token.lastIndex;
    }
  }
  return quoted + text.slice(copiedTo);
}

/**
 * The two trees differ only at the long integers: a number in one, its digits in the other. The walk keeps its own
 * stack, because the text may nest deeper than the call stack can.
 */
function restore(rounded: Json, quoted: Json): Json {
  const root: JsonObject = { value: rounded };
  const pending: [JsonObject, JsonObject][] = [[root, { value: quoted }]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [target, source] = pair;
    for (const [key, value] of Object.entries(target)) {
      const other = source[key];
      if (typeof value === 'number' && typeof other === 'string') target[key] = BigInt(other);
      else if (typeof value === 'object' && value !== null) pending.push([value as JsonObject, other as JsonObject]);
    }
  }
  return root.value as Json;
}
