import { unescape } from 'node:querystring';
import { Echoes } from './echoes.js';
import type { Outcome } from './requests.js';

/** A shorter piece of a secret, such as `services` in a URL, is likely to be an ordinary word. */
const SHORTEST_PIECE = 12;

/** The secret, and the parts of it that a receiver may echo alone: a header's token, a URL's path or credentials. */
function piecesOf(secret: string): string[] {
  const url = /^https?:/i.test(secret) ? URL.parse(secret) : null;
  if (!url) {
    const [, scheme = '', token = ''] = /^(\w+) +(\S+)$/.exec(secret) ?? [];
    const password = /^basic$/i.test(scheme) ? Buffer.from(token, 'base64').toString().replace(/^.*?:/, '') : '';
    const parts = [password, ...secret.split(/[\s,;=]+/)].filter((part) => part.length >= SHORTEST_PIECE);
    return [secret, token, ...parts];
  }
  const { href, pathname, search, searchParams, username, password } = url;
  const parts = [pathname, ...pathname.split('/'), ...searchParams.values(), username].map(unescape);
  const basic = username || password ? Buffer.from(unescape(`${username}:${password}`)).toString('base64') : '';
  const target = pathname + search === '/' ? '' : pathname + search;
  return [secret, href, target, unescape(password), basic, ...parts.filter((part) => part.length >= SHORTEST_PIECE)];
}

/** Hides secrets in text that came back from outside. */
export class Masker {
  private readonly echoes: Echoes;

  constructor(secrets: readonly string[]) {
    this.echoes = new Echoes(secrets.flatMap((secret) => piecesOf(secret.trim())));
  }

  /** `cut`: the text stops short, so that the beginning of a secret at its end counts as one. */
  text(text: string, cut = false): string {
    return this.echoes.mask(text, cut ? 1 : Infinity);
  }

  outcome(outcome: Outcome): Outcome {
    if (this.echoes.isEmpty) return outcome;
    if (outcome.kind === 'error') return { ...outcome, message: this.text(outcome.message) };
    if (outcome.kind !== 'answered') return outcome;
    const headers = Object.entries(outcome.headers).map(
      ([name, value]) => [this.text(name), this.text(value)] as const,
    );
    return { ...outcome, headers: Object.fromEntries(headers), body: this.text(outcome.body, outcome.cut) };
  }
}
