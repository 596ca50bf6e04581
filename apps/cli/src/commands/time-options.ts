import type { Instant, Refusal } from '@morrow/time';

// What `when` and `next` share.

export async function instantOption(name: string, text: string | undefined): Promise<Instant> {
  if (text === undefined) return Date.now();
  const { parseInstant } = await import('@morrow/time');
  const instant = parseInstant(text.trim());
  if (instant !== undefined) return instant;
  throw new Error(`${name} takes an RFC 3339 instant, such as 2027-03-15T14:30:00Z, not ${JSON.stringify(text)}.`);
}

/** The error for a refusal. A program that asked for JSON also gets the code on standard output. */
export function refused({ code, message }: Refusal, json: boolean | undefined): Error {
  if (json) console.log(JSON.stringify({ code, detail: message }));
  return new Error(`${message} (${code})`);
}
