/** Control characters could drive the terminal, and direction marks could make one row pass for another. */
const UNSAFE = /[\p{Cc}\p{Surrogate}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const NAMES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const escape = (character: string): string =>
  NAMES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Anybody's text as one harmless line. The escapes are JSON's, so a line of JSON keeps its value. */
export const plain = (text: string): string => text.replace(UNSAFE, escape);

export const plainLines = (text: string): string => text.split('\n').map(plain).join('\n');

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
