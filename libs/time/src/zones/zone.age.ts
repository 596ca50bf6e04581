import { ZONE_RULES_VERSION } from './zone.database.js';

/** A release is named by its year, and governments change their clocks several times in each. */
export function checkZoneRules(
  now: number,
  version = ZONE_RULES_VERSION,
): { status: 'ok' | 'warning' | 'failed'; detail: string } {
  const months = (now - Date.UTC(parseInt(version, 10) + 1, 0, 1)) / (30.44 * 86_400_000);
  if (months < 6) return { status: 'ok', detail: `Release ${version}.` };
  const detail = `Release ${version} is over ${Math.floor(months)} months old, so waits in a zone that has since changed its clocks end at the wrong time. Upgrade Morrow.`;
  return { status: months < 18 ? 'warning' : 'failed', detail };
}
