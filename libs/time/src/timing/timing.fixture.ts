import { formatInstant, resolveTiming, type TimeSettings, type Timing, type TimingContext } from '../index.js';

/** A Monday, 07:00 in New York. Its clocks go forward on 14 March and back on 7 November. */
export const MONDAY = '2027-03-01T12:00:00Z';
export const NEW_YORK = 'America/New_York';

export function contextAt(now = MONDAY, settings: TimeSettings = {}): TimingContext {
  return { reference: Date.parse(now), now: Date.parse(now), settings: { timezone: NEW_YORK, ...settings } };
}

/** The instant in UTC, or the refusal's code. */
export function outcome(timing: Timing, context = contextAt()): string {
  const result = resolveTiming(timing, context);
  return result.ok ? formatInstant(result.at) : result.code;
}
