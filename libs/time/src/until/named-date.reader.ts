import { createRequire } from 'node:module';
import type * as Chrono from 'chrono-node';
import { memo } from '../memo.js';
import { LEAP_YEAR } from './date.rules.js';

/** Loaded on first use, because loading takes a tenth of a second and most waits never name a month. */
function loadChrono(): typeof Chrono.en {
  return createRequire(import.meta.url)('chrono-node/en') as typeof Chrono.en;
}

const REFERENCE = new Date(Date.UTC(LEAP_YEAR, 2, 1));

/**
 * A day and a month's name, in either order: "15th of march", "sept 3", "march twenty-first".
 * chrono finds dates in prose and fills in what is missing from the host's clock and zone. So its answer counts only
 * if it covers the whole text, and only for the two fields that the text states.
 */
export const readNamedDate = memo(2048, (text: string): { month: number; day: number } | null => {
  const [result, another] = loadChrono().casual.parse(text, REFERENCE);
  if (!result || another || result.end || result.text !== text) return null;
  const { start } = result;
  if (!start.isCertain('day') || !start.isCertain('month') || start.isCertain('year') || start.isCertain('hour'))
    return null;
  return { month: Number(start.get('month')), day: Number(start.get('day')) };
});
