import { z } from 'zod';
import { quote, StepFailure } from '../document/failure.js';
import { text as textSchema } from '../document/fields.js';
import type { Render } from '../expressions/expression.js';
import type { Piece } from '../expressions/liquid/pieces.js';
import type { Location } from '../expressions/location.js';

const PAST_THE_HOST = /^https?:\/\/[^/?#\\]+[/?#]/i;
const DOT_SEGMENT = /^(\.|%2e){1,2}$/i;
const HOST_PATTERN = /^((?:\*\.)?[^\s/:@*?#[\]]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/i;
const LONGEST_URL = 65_536;

export const allowHostsSchema = z
  .array(textSchema)
  .min(1)
  .max(100)
  .describe('The hosts that data may choose: api.example.com, api.example.com:8443 or *.example.com');

export const URL_FILTERS = ['url_encode', 'cgi_escape', 'uri_escape'];

/** Going through bytes replaces the lone surrogates that `encodeURIComponent` refuses. */
export const percentEncoded = (text: string): string =>
  encodeURIComponent(/\p{Surrogate}/u.test(text) ? Buffer.from(text).toString() : text);

const hostNotAllowed = (): StepFailure =>
  new StepFailure(
    'host_not_allowed',
    'Data cannot choose the scheme, host or port of a URL. Write them out and end them with "/", take them from vars, or list the hosts in allowHosts.',
  );

function hostTest(location: Location, entry: string): (url: URL) => boolean {
  const [, name = '', port] = HOST_PATTERN.exec(entry.trim()) ?? [];
  const bare = `http://${name.replace(/^\*\./, '')}`;
  if (!URL.canParse(bare) || location.hasTokens(entry)) {
    location.report(
      'bad_url',
      `${quote(entry)} in allowHosts is not a host, such as api.example.com or *.example.com.`,
    );
    return () => false;
  }
  const { hostname } = new URL(bare);
  return (url) =>
    (name.startsWith('*.') ? url.hostname.endsWith(`.${hostname}`) : url.hostname === hostname) &&
    (port === undefined || port === (url.port || (url.protocol === 'https:' ? '443' : '80')));
}

/** URL parsers resolve `..` even when it is percent-encoded, so it can only be refused. */
function refuseClimbing(text: string, offsets: readonly number[]): void {
  const path = text.split(/[?#]/, 1)[0] ?? '';
  for (const offset of offsets.filter((at) => at <= path.length)) {
    const end = path.indexOf('/', offset);
    const segment = path.slice(path.lastIndexOf('/', offset - 1) + 1, end < 0 ? undefined : end);
    if (DOT_SEGMENT.test(segment.trim())) {
      throw new StepFailure('bad_url', `A token made the path segment ${quote(segment)}, which would change the path.`);
    }
  }
}

function assemble(pieces: readonly Piece[], hosts: ((url: URL) => boolean)[] | undefined): string {
  let text = '';
  let isPastHost = false;
  let dataChoseHost = false;
  const dotted: number[] = [];
  for (const piece of pieces) {
    isPastHost ||= piece.source !== 'author' && PAST_THE_HOST.test(text);
    if (piece.source === 'author' || (piece.source === 'vars' && !isPastHost)) {
      // A base URL is saved with a final slash as often as without.
      const doubled =
        !isPastHost && pieces[0]?.source === 'vars' && /[^:/]\/$/.test(text) && piece.text.startsWith('/');
      text = (text + piece.text.slice(doubled ? 1 : 0)).trimStart();
    } else if (isPastHost) {
      if (/^\.{0,2}$/.test(piece.text)) dotted.push(text.length);
      text += percentEncoded(piece.text);
    } else {
      if (!hosts) throw hostNotAllowed();
      dataChoseHost = true;
      text += text === '' ? piece.text.trim() : percentEncoded(piece.text).replaceAll('%3A', ':');
    }
    if (text.length > LONGEST_URL) throw new StepFailure('too_large', 'The URL is longer than the limit of 64 KiB.');
  }
  text = text.trimEnd();
  if (dotted.length > 0) refuseClimbing(text, dotted);
  if (!/^https?:\/\/[^/\\]/i.test(text) || !URL.canParse(text)) {
    throw new StepFailure('bad_url', `${quote(text)} is not an http or https URL.`);
  }
  if (dataChoseHost) {
    const url = new URL(text);
    if (!hosts?.some((allows) => allows(url))) {
      throw new StepFailure('host_not_allowed', `The host ${quote(url.host)} is not in allowHosts.`);
    }
  }
  return /^[!-[\]-~]+$/.test(text) ? text : new URL(text).href;
}

/** What the text before the first token already settles. */
function checkStart(template: string, allowsHosts: boolean): void {
  const [, start = '', opening, rest = ''] = /^(.*?)(\{[{%])(.*)$/s.exec(template.trim()) ?? [];
  if (start !== '' && !/^https?(:|$)/i.test(start)) {
    throw new StepFailure('bad_url', `${quote(template)} is not an http or https URL.`);
  }
  const isData = opening === '{{' && !/^-?\s*(vars\b|['"])/.test(rest);
  if (isData && !allowsHosts && !PAST_THE_HOST.test(start)) throw hostNotAllowed();
}

export function compileUrl(location: Location, template: string, allowHosts?: readonly string[]): Render<string> {
  const hosts = allowHosts?.map((entry) => hostTest(location, entry));
  const pieces = location.compile.pieces(location, template, URL_FILTERS);
  if (location.hasTokens(template)) checkStart(template, hosts !== undefined);
  return (scope) => assemble(pieces(scope), hosts);
}
