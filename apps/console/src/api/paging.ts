import { useAddress } from './address.js';

export interface Cursors {
  cursor?: string;
  number: number;
  forward: (cursor: string) => void;
  back?: () => void;
}

/** Cursors only lead forward, so the tab remembers where each page was reached from. */
const cameFrom = (page: string): string => `morrow-before-${page}`;

/**
 * The page of a list, kept in the address as its number and cursor, so that it survives a reload and going back. From a
 * link that somebody has sent, `back` leads to the first page.
 */
export function useCursors(list?: string): Cursors {
  const { query, setQuery } = useAddress();
  const name = list ? `${list}-page` : 'page';
  const [page = '', digits = '1', cursor] = /^(\d{1,9})\.(.+)$/.exec(query[name] ?? '') ?? [];
  const number = Number(digits);
  return {
    cursor,
    number,
    forward(next) {
      const following = `${number + 1}.${next}`;
      sessionStorage.setItem(cameFrom(following), page);
      setQuery({ [name]: following });
    },
    back: cursor ? () => setQuery({ [name]: sessionStorage.getItem(cameFrom(page)) ?? undefined }) : undefined,
  };
}
