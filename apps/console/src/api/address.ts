import { useMemo, useSyncExternalStore } from 'react';

type Query = Record<string, string | undefined>;

/** A link within the console: `href(['runs', id])` or `href(['runs'], { workflow })`. */
export function href(segments: readonly string[], query: Query = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]));
  return `#/${segments.map(encodeURIComponent).join('/')}${search.size > 0 ? `?${search}` : ''}`;
}

export function navigate(to: string): void {
  location.hash = to;
}

let guard: string | undefined;
const currentHash = (): string => (location.hash.startsWith('#/') ? location.hash : '#/');
let shown = currentHash();
const listeners = new Set<() => void>();
const pathOf = (hash: string): string => hash.split('?')[0] ?? '';

/** Asks `question` before the user leaves the page or closes the tab, until the returned function is called. */
export function guardLeaving(question: string): () => void {
  const hold = (event: Event): void => event.preventDefault();
  guard = question;
  addEventListener('beforeunload', hold);
  return () => {
    guard = undefined;
    removeEventListener('beforeunload', hold);
  };
}

export const mayLeave = (): boolean => guard === undefined || confirm(guard);

addEventListener('hashchange', () => {
  if (pathOf(location.hash) !== pathOf(shown) && !mayLeave()) return history.pushState(null, '', shown);
  shown = currentHash();
  for (const listener of listeners) listener();
});

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export interface Address {
  segments: string[];
  query: Query;
  /** The query without the tab and the pages. */
  filters: Query;
  /** Changes some of the query without adding to the browser's history. Any other change turns back to the first page. */
  setQuery: (change: Query) => void;
}

const isPage = (name: string): boolean => /(^|-)page$/.test(name);
const without = (query: Query, unwanted: (name: string) => boolean): Query =>
  Object.fromEntries(Object.entries(query).filter(([name]) => !unwanted(name)));

function addressOf(hash: string): Address {
  const [path = '', ...search] = hash.slice(2).split('?');
  const query = Object.fromEntries([...new URLSearchParams(search.join('?'))].filter(([, value]) => value));
  return {
    segments: path.split('/').filter(Boolean).map(decoded),
    query,
    filters: without(query, (name) => name === 'tab' || isPage(name)),
    setQuery(change) {
      const { segments, query } = addressOf(currentHash());
      const isOtherList = Object.keys(change).some(
        (name) => !isPage(name) && (change[name] || undefined) !== query[name],
      );
      location.replace(href(segments, { ...(isOtherList ? without(query, isPage) : query), ...change }));
    },
  };
}

export function useAddress(): Address {
  const hash = useSyncExternalStore(subscribe, () => shown);
  return useMemo(() => addressOf(hash), [hash]);
}
