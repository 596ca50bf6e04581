import { Echoes, type AttemptRecord, type MorrowEvent, type Note } from '@morrow/contracts';
import { secretsOf } from '@morrow/workflow';
import { isCredentialName } from './credential-names.js';
import { repeatsOf } from './credential-values.js';
import { hideNamed, type Hider } from './hider.js';
import { hideInJson } from './json.hider.js';
import { hideInProse } from './prose.hider.js';

/** Of texts inside texts, such as JSON in a URL in JSON. */
const DEEPEST = 8;
/** Where a text stops short, this much of a credential counts as one. */
const SHORTEST_BEGINNING = 6;
/** The members of a request or an outcome that Morrow itself fills in. */
const OWN_MEMBERS = new Set(['kind', 'code', 'method']);

function isJson(text: string, cut: boolean): boolean {
  if (!/^\s*(?:[{"]|\[\s*[[{"\d])/.test(text)) return false;
  if (cut) return /^[\s[]*\{\s*"/.test(text);
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Copies what the log has stored, without the credentials. The stored text stays as it is, for replays. */
export class Mask {
  private constructor(private readonly hider: Hider) {}

  /** Masks what stands under a credential's name, and these values anywhere. */
  static hiding(values: Iterable<string> | Echoes): Mask {
    const echoes = values instanceof Echoes ? values : new Echoes(values);
    if (echoes.isEmpty) return Mask.learning();
    // A message quotes only the beginning of a long text.
    const repeats = (text: string, cut: boolean): string =>
      text
        .split(/(\.\.\.|…)/)
        .map((part, index, parts) => echoes.mask(part, cut || index < parts.length - 1 ? SHORTEST_BEGINNING : Infinity))
        .join('');
    return new Mask({ found: () => undefined, repeats: (text, cut) => repeats(echoes.mask(text), cut) });
  }

  /** Masks what stands under a credential's name, and adds it to `values`. */
  static learning(values?: Set<string>): Mask {
    return new Mask({
      found: (name, value) => values && repeatsOf(name, value).forEach((repeat) => values.add(repeat)),
      repeats: (text) => text,
    });
  }

  text(text: string, cut = false, depth = 0): string {
    if (depth > DEEPEST) return this.hider.repeats(text, cut);
    const inside = (inner: string, innerCut: boolean): string => this.text(inner, innerCut, depth + 1);
    if (isJson(text, cut)) return hideInJson(text, this.hider, inside);
    return hideInProse(this.hider.repeats(text, cut), this.hider, inside);
  }

  /** Headers, or an event's extensions. A reference to a stored secret stays. */
  fields<Value>(fields: Record<string, Value>): Record<string, Value | string> {
    return Object.fromEntries(
      Object.entries(fields).map(([name, value]): [string, Value | string] => {
        if (typeof value !== 'string' && typeof value !== 'number') return [name, value];
        const named = isCredentialName(name) ? hideNamed(this.hider, name, String(value)) : undefined;
        return [name, named ?? (typeof value === 'string' ? this.text(value) : value)];
      }),
    );
  }

  notes(notes: readonly Note[]): Note[] {
    return notes.map(({ code, message }) => ({ code, message: this.text(message) }));
  }

  event(event: MorrowEvent): MorrowEvent {
    const { source, data, extensions } = event;
    return {
      ...event,
      source: this.text(source),
      data: this.text(data),
      extensions: extensions && this.fields(extensions),
    };
  }

  attempt(attempt: AttemptRecord): AttemptRecord {
    const { action, outcome } = attempt;
    const request = new Mask({ ...this.hider, secrets: secretsOf(action.request) }).members(action.request, false);
    const cut = outcome.kind === 'answered' && outcome.cut === true;
    return { ...attempt, action: { ...action, request }, outcome: this.members(outcome, cut) };
  }

  /** Every text, so that a member that is added one day is masked from the start. */
  private members<Value extends object>(value: Value, cut: boolean): Value {
    const members = Object.entries(value).map(([name, member]: [string, unknown]) => {
      if (OWN_MEMBERS.has(name)) return [name, member];
      if (name === 'headers') return [name, this.fields(member as Record<string, unknown>)];
      if (Array.isArray(member)) return [name, Object.values(this.members(member, false))];
      return [name, typeof member === 'string' ? this.text(member, cut) : member];
    });
    return Object.fromEntries(members) as Value;
  }
}
