import type { AnswerOf, Arguments, InputOf, ItemOf, PagedRoute, QueryOf, Route } from '@morrow/client';
import { ProblemError, stringifyJson } from '@morrow/client';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type Cursors, useCursors } from './paging.js';
import { morrow } from './session.js';

export { useCursors, type Cursors };

export const LIVE_MS = 3000;
const PAGE_SIZE = 50;

interface Reading {
  /** Reads again this often while the tab is visible. */
  everyMs?: number;
  enabled?: boolean;
  /** Shows the answer to the previous input until the new one arrives. */
  keepPrevious?: boolean;
}

/** Reads any route that changes nothing, a preview by POST included. */
export function useApi<R extends Route>(
  route: R,
  input: InputOf<R>,
  { everyMs, enabled, keepPrevious }: Reading = {},
): UseQueryResult<AnswerOf<R>> {
  return useQuery<unknown>({
    queryKey: [route, stringifyJson(input)],
    queryFn: ({ signal }) => morrow().request(route, ...([{ ...input, signal }] as Arguments<R>)),
    refetchInterval: everyMs,
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  }) as UseQueryResult<AnswerOf<R>>;
}

/** As `useApi`, for what may well not be there: a 404 is the answer null, so that reading again shows no loading. */
export function useOptional<R extends Route>(
  route: R,
  input: InputOf<R>,
  everyMs: (answer?: AnswerOf<R> | null) => number | false,
): UseQueryResult<AnswerOf<R> | null> {
  return useQuery<unknown>({
    queryKey: [route, stringifyJson(input), 'optional'],
    queryFn: ({ signal }) =>
      morrow()
        .request(route, ...([{ ...input, signal }] as Arguments<R>))
        .catch((error: Error) =>
          error instanceof ProblemError && error.status === 404 ? null : Promise.reject(error),
        ),
    refetchInterval: ({ state }) => everyMs(state.data as AnswerOf<R> | null | undefined),
  }) as UseQueryResult<AnswerOf<R> | null>;
}

/** Every item of a list that is known to be short. */
export function useAll<R extends PagedRoute>(route: R): UseQueryResult<ItemOf<R>[]> {
  return useQuery({
    queryKey: [route, 'all'],
    async queryFn({ signal }) {
      const items: ItemOf<R>[] = [];
      for await (const item of morrow().items(route, ...([{ signal }] as Arguments<R>))) items.push(item);
      return items;
    },
  });
}

export interface Pages<Item> {
  result: UseQueryResult<{ items: Item[]; next: string | null }>;
  cursors: Cursors;
}

/**
 * One live page at a time, so that neither the server nor the browser works harder for a longer list. The page is in the
 * address, and `query` should come from there too. Where several lists share an address, each gives its name as `list`.
 */
export function usePages<R extends PagedRoute>(route: R, query: QueryOf<R>, list?: string): Pages<ItemOf<R>> {
  const cursors = useCursors(list);
  const input = { query: { ...query, limit: PAGE_SIZE, cursor: cursors.cursor } } as unknown as InputOf<R>;
  return { result: useApi(route, input, { everyMs: LIVE_MS }) as Pages<ItemOf<R>>['result'], cursors };
}
