import { groupBy, type Timer } from '@morrow/contracts';
import type { Instant } from '@morrow/time';

/** Timers of one workspace that are stored as one row. */
export interface Page {
  workspace: string;
  shard: number;
  /** A fine page holds timers of one second, and goes into memory. A coarse one is split into finer ones. */
  coarse: boolean;
  /** When its first timer is due, or when it is to be split. */
  wakesAt: Instant;
  timers: Timer[];
}

export const LOOK_AHEAD_MS = 3000;
const SECOND_MS = 1000;
const FAN_OUT = 16;
/** 18 hours, 68 minutes, 4 minutes and 16 seconds. */
export const WIDEST_MS = FAN_OUT ** 4 * SECOND_MS;
/** Every timer is looked at within a week, so that those which nobody wants any more do not pile up. */
const REVIEW_MS = 9 * WIDEST_MS;
const PAGE_TIMERS = 1000;

const floorTo = (instant: Instant, spanMs: number): Instant => Math.floor(instant / spanMs) * spanMs;

/** When the widest slot that holds the instant, and is not yet near, is split. A wide one begins well beforehand. */
function splitsAt(dueAt: Instant, now: Instant): Instant | undefined {
  for (let spanMs = WIDEST_MS; spanMs > SECOND_MS; spanMs /= FAN_OUT) {
    const at = floorTo(Math.min(dueAt, now + REVIEW_MS), spanMs) - spanMs / FAN_OUT;
    if (at > now + LOOK_AHEAD_MS) return at;
  }
  return undefined;
}

/** A few pages, however widely the timers are scattered. The pages of one slot are split together, and so merge. */
export const pagesOf = (timers: readonly Timer[], shard: number, now: Instant): Page[] =>
  [...groupBy(timers, ({ workspace }) => workspace)].flatMap(([workspace, own]) =>
    pagesFor(workspace, own, shard, now),
  );

function pagesFor(workspace: string, timers: readonly Timer[], shard: number, now: Instant): Page[] {
  const pages: Page[] = [];
  let slot: Instant | undefined;
  for (const timer of timers.toSorted((a, b) => a.dueAt - b.dueAt)) {
    const at = splitsAt(timer.dueAt, now);
    const page = pages.at(-1);
    const own = at ?? floorTo(timer.dueAt, SECOND_MS);
    if (page && own === slot && page.coarse === (at !== undefined) && page.timers.length < PAGE_TIMERS) {
      page.timers.push(timer);
    } else pages.push({ workspace, shard, coarse: at !== undefined, wakesAt: at ?? timer.dueAt, timers: [timer] });
    slot = own;
  }
  return pages.map((page) => {
    const [first = 0, last = 0] = [page.timers[0]?.dueAt, page.timers.at(-1)?.dueAt];
    const isFine = last - first < SECOND_MS && last < now + REVIEW_MS;
    return isFine ? { ...page, coarse: false, wakesAt: first } : page;
  });
}
