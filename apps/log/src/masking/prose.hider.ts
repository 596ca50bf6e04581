import { unescape } from 'node:querystring';
import { MASK } from '@morrow/contracts';
import { isCookieName, isCredentialName } from './credential-names.js';
import { hideNamed, type Hider, unescapeJson } from './hider.js';

/** A name, and what leads to its value: in a query or a form, a header, JSON, XML or a part of a multipart body. */
const NAME =
  /(?<![\w.%[\]-])((?:(?:api|access|secret|private) )?[\w.%[\]-]{1,100})(?:(\\{0,7}["']|&quot;|&#34;) {0,4}(?:=>|[:=])\s{0,40}\[?|( {0,4}= {0,4})|(: {1,4})|"\r?\n\r?\n|(?=((?: [^<>]{0,300})?>)))/gi;
const QUOTE = /\\{0,7}["']|&quot;|&#34;/y;
const IN_QUERY = /[^&\s"<>]*/y;
const IN_HEADER = /(?:(?:bearer|basic|token|bot) +)?[^\s"<>]*/iy;
const COOKIES = /[^\s"<>]*(?:(?<=;) [^\s"<>]+)*/y;
const NUMBER = /[\d.]*/y;
const IN_ELEMENT = /[^<>]*(?=<\/)/y;
const LINE = /.*/y;

const USERINFO = /(?<=:\\?\/\\?\/)[^\s/?#"<>\\]+(?=@)/g;
/** Elsewhere `key` names much that is no credential. */
const KEY_IN_QUERY = /(?<=[?&]key=)[\w-]{20,}/gi;
const BEARER = /(?<=\bBearer )(?=[\w.~+/-]*\d|[\w.~+/-]{20})[\w.~+/=-]{6,}/gi;

/** Each of the patterns above needs one of these, and so does an escaped text. Most short texts have none. */
const MAY_HOLD_ONE = /[=:>%\n]|bearer /i;

function readAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

/** Where the value of a name lies, and what it may stand for once its escapes are undone. */
interface Value {
  start: number;
  written: string;
  readings: string[];
}

function quotedAt(text: string, start: number, quote: string): Value {
  let end = text.indexOf(quote, start);
  while (end > start && text[end - 1] === '\\' && text[end - 2] !== '\\') end = text.indexOf(quote, end + 1);
  const written = text.slice(start, end < 0 ? undefined : end);
  return { start, written, readings: [written, unescapeJson(written)] };
}

function valueAfter(text: string, match: RegExpExecArray, name: string): Value | undefined {
  const [whole, , afterQuote, equals, colon, tag = ''] = match;
  const start = match.index + whole.length + tag.length;
  const quote = tag ? '' : readAt(QUOTE, text, start);
  if (quote) return quotedAt(text, start + quote.length, quote);
  const read = (pattern: RegExp): Value => {
    const written = readAt(pattern, text, start);
    // In a sentence, the punctuation that follows is no part of it.
    return { start, written, readings: [written, written.replace(/['.,;)\]}]{1,4}$/, '')] };
  };
  if (tag)
    return /<(?:\w+:)?$/.test(text.slice(Math.max(0, match.index - 20), match.index)) ? read(IN_ELEMENT) : undefined;
  if (afterQuote) return read(NUMBER);
  if (text.startsWith('{"secret"', start)) return undefined;
  if (equals) {
    const value = read(IN_QUERY);
    const spaced = value.readings.flatMap((reading) => [reading, reading.replaceAll('+', ' ')]);
    return { ...value, readings: spaced.map((reading) => unescape(reading)) };
  }
  if (!colon) return read(LINE);
  const value = read(isCookieName(name) ? COOKIES : IN_HEADER);
  // "Invalid token: expired" and "Reset your password: https://…" are sentences.
  return /^(?:[A-Z]?[a-z]{1,11}[.,!]?$|https?:)/.test(value.written) ? undefined : value;
}

function hidePairs(text: string, hider: Hider): string {
  let shown = '';
  let from = 0;
  for (const match of text.matchAll(NAME)) {
    const name = unescape(match[1] ?? '');
    const value = match.index >= from && isCredentialName(name) ? valueAfter(text, match, name) : undefined;
    if (!value) continue;
    const [masked] = value.readings.map((reading) => hideNamed(hider, name, reading));
    if (masked === undefined) continue;
    shown += text.slice(from, value.start) + masked;
    from = value.start + value.written.length;
  }
  return shown + text.slice(from);
}

/** Masks what stands under a credential's name, in text of any other format than JSON. */
export function hideInProse(text: string, hider: Hider, inside: (text: string, cut: boolean) => string): string {
  if (!MAY_HOLD_ONE.test(text)) return text;
  const outer = text
    .replace(USERINFO, (userinfo) => {
      const [user = '', ...rest] = userinfo.split(':');
      hider.found('password', unescape(rest.join(':') || user));
      return MASK;
    })
    .replace(KEY_IN_QUERY, (key) => hideNamed(hider, 'api_key', key) ?? key)
    .replace(BEARER, (token) => hideNamed(hider, 'token', token.replace(/\.$/, '')) ?? token);
  // A value in a query may be a whole URL or a JSON text.
  return hidePairs(outer, hider).replace(/[^&\s"'<>=]+/g, (part) => {
    if (!/%3[AD]/i.test(part)) return part;
    const decoded = unescape(part);
    const hidden = inside(decoded, false);
    return hidden === decoded ? part : encodeURIComponent(Buffer.from(hidden).toString());
  });
}
