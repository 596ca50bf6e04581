import { MASK } from '@morrow/contracts';
import { isOnlyAFact } from './credential-names.js';

/** What is done with the parts of a text. One walk serves both to learn a run's credentials and to mask them. */
export interface Hider {
  /** Told of every value that stands under a credential's name. */
  found(name: string, value: string): void;
  /** Masks the repeats of the values that are known. */
  repeats(text: string, cut: boolean): string;
  /** The stored secrets that the text refers to. Their names are shown. */
  secrets?: readonly string[];
}

/** What to show for a value under a credential's name, or nothing if it may stay. */
export function hideNamed(hider: Hider, name: string, value: string): string | undefined {
  if (isOnlyAFact(name, value) || (name === 'secret' && hider.secrets?.includes(value))) return undefined;
  hider.found(name, value);
  return MASK;
}

/** The content of a JSON string, which may have been cut short or be no JSON at all. */
export function unescapeJson(content: string): string {
  if (!content.includes('\\')) return content;
  return content.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g, (escape) => JSON.parse(`"${escape}"`) as string);
}
