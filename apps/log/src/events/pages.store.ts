// An index entry for each event would cost more than the event. So a page carries its keys, the newest pages are searched
// by those, and older ones by segments, in which the keys of many pages are filed at once.
import { linesOf, type EventLine } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import type { Instant } from '@morrow/time';

export const BUCKET_MASK = 255;
const END = Number.MAX_SAFE_INTEGER;
/** What one statement reads, unless a single page is larger. */
const AT_ONCE = { pages: 500, bytes: 512 * 1024, segments: 256 };

/** Positions rise in the order of writing, which is nearly that of commits. */
export interface Place {
  position: number;
  line: number;
}

export interface Search {
  workspace: string;
  newestFirst?: boolean;
  /** Keys, of which `allOf` has the rarest first. Hashes collide, so the caller looks at each line. */
  anyOf?: readonly number[];
  allOf?: readonly number[];
  /** Of acceptance: `from` is included, and `to` is not. */
  from?: Instant;
  to?: Instant;
  /** Also the unrouted events that are no longer shown, and still stand in their pages. */
  evenDropped?: boolean;
  /** Of pages, both included. */
  first?: number;
  last?: number;
}

interface StoredPage {
  position: number;
  unrouted: number | null;
  lines: string;
}

export type PlacedLine = EventLine & Place & { isUnrouted: boolean };

interface Span {
  first: number;
  last: number;
  isFiled: boolean;
}

const SPANS = `
  select first, last, true as "isFiled" from log.event_segments
  where workspace = $1 and last >= $2 and first <= $3 and last_at >= $4 and first_at < $5
  union all
  select coalesce(max(last), 0) + 1, ${END}, false from log.event_segments where workspace = $1
  order by 1`;

const FILED_PAGES = `
  select distinct segment - page as position from log.event_keys k, unnest(k.keys, k.pages) u (key, page)
  where segment = any($1::bigint[]) and bucket = any($2::int[]) and key = any($3::int[]) order by 1`;

const readPages = (condition: string, order: string): string => `
  select position, unrouted, lines, count(*) over () < max(found) over () or max(found) over () = ${AT_ONCE.pages} as "hasMore" from (
    select position, unrouted, lines, count(*) over () as found,
           sum(octet_length(lines)) over (order by position ${order}) - octet_length(lines) as before
    from (select position, unrouted, lines from log.event_pages
          where workspace = $1 and position between $2 and $3 and last_at >= $4 and first_at < $5 and keys @> $6::int[]
            and ${condition}
          order by position ${order} limit ${AT_ONCE.pages}) matching) sized
  where before < ${AT_ONCE.bytes} order by position ${order}`;

const HAS_ANY_KEY = 'exists (select from unnest(keys) key where key = any($7::int[]))';

/** The pages that may have what is sought. It reads only as far as it is asked. */
async function* findPages(db: Queryable, search: Search): AsyncGenerator<StoredPage> {
  const { workspace, anyOf, allOf = [], newestFirst, from = 0, to = END, first = 0, last = END } = search;

  async function* pagesIn(
    low: number,
    high: number,
    condition = 'true',
    ...more: unknown[]
  ): AsyncGenerator<StoredPage> {
    const sql = readPages(condition, newestFirst ? 'desc' : 'asc');
    for ([low, high] = [Math.max(low, first), Math.min(high, last)]; low <= high;) {
      const pages = await db.query<StoredPage & { hasMore: boolean }>(sql, [
        workspace,
        low,
        high,
        from,
        to,
        allOf,
        ...more,
      ]);
      yield* pages;
      const reached = pages.at(-1);
      if (!reached?.hasMore) return;
      if (newestFirst) high = reached.position - 1;
      else low = reached.position + 1;
    }
  }

  const keys = anyOf ?? allOf.slice(0, 1);
  const buckets = [...new Set(keys.map((key) => key & BUCKET_MASK))];
  const spans = await db.query<Span>(SPANS, [workspace, first, last, from, to]);
  if (newestFirst) spans.reverse();
  // A common key is found in the first segment, and a rare one needs them all.
  for (let size = 1, [span] = spans; span; size = Math.min(4 * size, AT_ONCE.segments), [span] = spans) {
    if (keys.length === 0 || !span.isFiled) {
      spans.shift();
      yield* anyOf ? pagesIn(span.first, span.last, HAS_ANY_KEY, anyOf) : pagesIn(span.first, span.last);
      continue;
    }
    const segments = spans
      .splice(0, spans.slice(0, size).filter(({ isFiled }) => isFiled).length)
      .map((each) => each.last);
    const positions = (await db.query<Place>(FILED_PAGES, [segments, buckets, keys])).map(({ position }) => position);
    if (newestFirst) positions.reverse();
    while (positions.length > 0) {
      const some = positions.splice(0, AT_ONCE.pages);
      yield* pagesIn(Math.min(...some), Math.max(...some), 'position = any($7::bigint[])', some);
    }
  }
}

/** The lines of those pages that were accepted in the period, from just beyond a place. */
export async function* findLines(db: Queryable, search: Search, beyond?: Place): AsyncGenerator<PlacedLine> {
  const { newestFirst, from = 0, to = END } = search;
  const rest = beyond && (newestFirst ? { last: beyond.position } : { first: beyond.position });
  for await (const page of findPages(db, { ...search, ...rest })) {
    const { position, unrouted } = page;
    const lines = [...linesOf(search.evenDropped ? { ...page, unrouted: null } : page).entries()];
    for (const [line, text] of newestFirst ? lines.reverse() : lines) {
      if (!text || (position === beyond?.position && (newestFirst ? line >= beyond.line : line <= beyond.line)))
        continue;
      const found = Object.assign(JSON.parse(text) as EventLine, { position, line, isUnrouted: unrouted !== null });
      if (found.acceptedAt >= from && found.acceptedAt < to) yield found;
    }
  }
}
