/** A draft can hold anything that was typed, so whatever reads it takes `unknown` and never throws. */
export type Mapping = Readonly<Record<string, unknown>>;
export type Key = string | number;
export type Path = readonly Key[];

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const mappingOf = (value: unknown): Mapping => (isMapping(value) ? value : {});

/** One value stands for a list of one, as it does throughout the language. */
export function listOf(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value as unknown[];
  return value === undefined || value === null ? [] : [value];
}

export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean' ? String(value) : '';
}

export const hasTokens = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).some(hasTokens) : /\{[{%]/.test(textOf(value));

export function memberOf(value: unknown, key: Key): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Mapping)[key] : undefined;
}

export const valueAt = (value: unknown, path: Path): unknown => path.reduce(memberOf, value);

const AHEAD_OF_THE_BODY = ['id', 'name', 'description', 'if', 'needs', 'delay'];

/** Where a person would have written a new key: conditions and waits before the action, and `steps` last. */
function placeFor(keys: readonly string[], key: string): number {
  const leads = (keys[0] === 'id' || keys[0] === 'name') && AHEAD_OF_THE_BODY.includes(key);
  const place = leads ? keys.findIndex((other) => !AHEAD_OF_THE_BODY.includes(other)) : keys.indexOf('steps');
  return place < 0 ? keys.length : place;
}

/** A copy with one member changed. `undefined` removes it. */
export function withMember(container: unknown, key: Key, member: unknown): unknown {
  if (typeof key === 'number') return listOf(container).toSpliced(key, 1, ...(member === undefined ? [] : [member]));
  const entries = Object.entries(mappingOf(container));
  const keys = entries.map(([name]) => name);
  const added: [string, unknown][] = member === undefined ? [] : [[key, member]];
  const found = keys.indexOf(key);
  return Object.fromEntries(entries.toSpliced(found < 0 ? placeFor(keys, key) : found, found < 0 ? 0 : 1, ...added));
}

export function withValue(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  return key === undefined ? value : withMember(root, key, withValue(memberOf(root, key), rest, value));
}

export const withMembers = (container: unknown, members: Mapping): Mapping =>
  mappingOf(Object.entries(members).reduce((changed, [key, member]) => withMember(changed, key, member), container));

export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isSame(memberOf(a, key), memberOf(b, key)));
}

/** Whether a list that both have is longer in one than in the other. */
export function differInLength(a: unknown, b: unknown): boolean {
  if (a === b || typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  if (Array.isArray(a) && Array.isArray(b) && a.length !== b.length) return true;
  return Object.keys(a).some((key) => differInLength(memberOf(a, key), memberOf(b, key)));
}

export const isWithin = (inner: string, outer: string): boolean =>
  inner === outer || inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);
