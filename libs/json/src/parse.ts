import type { Json, JsonObject } from './json.js';
import { stringEnd } from './slices.js';

/** Numbers that a double would change, and what they become instead. */
interface Exception {
  /** Whether a text may hold one. Every number of up to 15 digits is safe. */
  suspect: RegExp;
  applies(written: string): boolean;
}

const INTEGER = /^-?\d+$/;
const isLongInteger = (written: string): boolean => INTEGER.test(written) && !Number.isSafeInteger(Number(written));
const digitsOf = (written: string): string => written.replace(/e.*|\D/gi, '').match(/[1-9](?:.*[1-9])?/)?.[0] ?? '';

const LONG_INTEGERS: Exception = { suspect: /\d{16}/, applies: isLongInteger };
const LONG_NUMBERS: Exception = {
  suspect: /[\d.]{16}/,
  applies: (written) => isLongInteger(written) || digitsOf(written) !== digitsOf(String(Number(written))),
};

/**
 * `JSON.parse`, except that an integer too long for a double becomes a `bigint`.
 * @throws SyntaxError
 */
export const parseJson = (text: string): Json => parse(text, LONG_INTEGERS);

/** As `parseJson`, and a fraction with more digits than a double holds becomes the text of those digits. */
export const parseKeepingDigits = (text: string): Json => parse(text, LONG_NUMBERS);

function parse(text: string, exception: Exception): Json {
  const rounded = JSON.parse(text) as Json;
  if (!exception.suspect.test(text)) return rounded;
  const quoted = quoteNumbers(text, exception);
  return quoted.length === text.length ? rounded : restore(rounded, JSON.parse(quoted) as Json);
}

function quoteNumbers(text: string, exception: Exception): string {
  const token = /"|-?\d[\d.eE+-]*/g;
  let quoted = '';
  let copiedTo = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === '"') {
      token.lastIndex = stringEnd(text, match.index);
    } else if (found.length >= 16 && exception.applies(found)) {
      quoted += `${text.slice(copiedTo, match.index)}"${found}"`;
      copiedTo = token.lastIndex;
    }
  }
  return quoted + text.slice(copiedTo);
}

/**
 * The two trees differ only at the long numbers: a number in one, its digits in the other. The walk keeps its own
 * stack, because the text may nest deeper than the call stack can.
 */
function restore(rounded: Json, quoted: Json): Json {
  const root: JsonObject = { value: rounded };
  const pending: [JsonObject, JsonObject][] = [[root, { value: quoted }]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [target, source] = pair;
    for (const [key, value] of Object.entries(target)) {
      const other = source[key];
      if (typeof value === 'number' && typeof other === 'string')
        target[key] = INTEGER.test(other) ? BigInt(other) : other;
      else if (typeof value === 'object' && value !== null) pending.push([value as JsonObject, other as JsonObject]);
    }
  }
  return root.value as Json;
}
