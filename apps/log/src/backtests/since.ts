import { Problem } from '@morrow/service';
import { addDuration, approximateMs, readDuration, resolveTiming, type Instant, type TimeSettings } from '@morrow/time';

const DAY_MS = 86_400_000;
/** "9am", "Monday", "the 15th" and "March 1" mean the next such time to a wait, so they are read from further back. */
const READ_FROM_DAYS_AGO = [0, 1, 7, 31, 366];

const AHEAD = /^\s*(?:in|after)\b|\b(?:later|from now)\s*$/i;

const refusal = (code: string, message: string): Problem => Problem.invalid([{ path: 'since', code, message }]);

/** The instant that a duration back from now, a date or a phrase stands for. */
export function readSince(text: string, now: Instant, settings: TimeSettings): Instant {
  const length = readDuration(text.replace(/^\s*(?:-|(?:the\s+)?(?:last|past)\s+(?=\d))|\sago\s*$/gi, ''));
  if (length.ok && !AHEAD.test(text)) {
    if (approximateMs(length.duration) >= now) return 0;
    const { months, days, businessDays, ms } = length.duration;
    return Math.max(
      0,
      addDuration(now, { months: -months, days: -days, businessDays: -businessDays, ms: -ms }, settings),
    );
  }
  const from = (reference: Instant): ReturnType<typeof resolveTiming> =>
    resolveTiming({ until: text }, { reference, now: reference, settings });
  for (const days of READ_FROM_DAYS_AGO) {
    const read = from(now - days * DAY_MS);
    if (!read.ok) {
      const hint = 'Give a duration, such as "7 days", or a date, such as "2027-03-01".';
      throw refusal(read.code, `${read.message.replace(/^until: /, '')} ${hint}`);
    }
    if (read.at > now) continue;
    // "Tomorrow" has passed too when it is read from yesterday, but unlike a date it moves on.
    const again = from(read.at);
    if (days === 0 || (again.ok && again.at === read.at)) return Math.max(0, read.at);
  }
  throw refusal('in_future', `${JSON.stringify(text)} is in the future, and only past events can be played.`);
}
