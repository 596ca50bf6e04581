import { LIMITS } from '@morrow/contracts';
import { depthOf, RawJson } from '@morrow/json';

/** Text that is JSON stays the same text, to be read as JSON; anything else is a string. */
export function bodyValue(text: string): RawJson | string {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return depthOf(text) <= 2 * LIMITS.eventDepth ? new RawJson(text) : text;
}
