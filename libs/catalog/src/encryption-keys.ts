export const SHORTEST_KEY = 32;

const SEPARATOR = /\s*[,\n]\s*/g;

/**
 * The keys that a setting may stand for, newest first. It is a list, but a key of 0.1.0 may itself hold commas. So all
 * that follows a separator may be one key, and so may the whole, which is the newest if its first part is too short.
 */
export function keysIn(setting: string): string[] {
  const parts = setting.split(SEPARATOR);
  const rests = [...setting.matchAll(SEPARATOR)].map(({ 0: separator, index }) =>
    setting.slice(index + separator.length),
  );
  const isLong = ({ length }: string): boolean => length >= SHORTEST_KEY;
  const newest = parts.slice(0, 1).find(isLong) ?? setting;
  return [...new Set([newest, ...[...parts, ...rests, setting].filter(isLong)])];
}

export const hasSeparator = (key: string): boolean => key.search(SEPARATOR) >= 0;
