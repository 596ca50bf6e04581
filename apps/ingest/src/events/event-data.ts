import { isUtf8 } from 'node:buffer';
import { LIMITS } from '@morrow/contracts';
import { depthOf } from '@morrow/json';

export type Report = (attribute: string, code: string, message: string) => void;

export const TOO_DEEP = `An event may be nested ${LIMITS.eventDepth} levels deep at most.`;
export const TOO_LARGE = `An event may be ${LIMITS.eventBytes / 1024} KiB (${LIMITS.eventBytes} bytes) at most.`;

export const decoder = new TextDecoder();

/** With no type CloudEvents assumes JSON, and a form is what curl calls every body. */
export const mayBeJson = (contentType = ''): boolean => /^$|[/+]json\s*(;|$)|x-www-form-urlencoded/i.test(contentType);

/** Data that came as bytes, as JSON text: JSON stays as it is, other text becomes a string, and the rest base64. */
export function readData(
  bytes: Buffer,
  contentType: string | undefined,
  report: Report,
): { data: string; encoded?: true } {
  if (bytes.length === 0) return { data: '{}' };
  if (!isUtf8(bytes)) {
    if (contentType && mayBeJson(contentType)) report('data', 'bad_encoding', 'JSON must be valid UTF-8.');
    return { data: `"${bytes.toString('base64')}"`, encoded: true };
  }
  const text = decoder.decode(bytes);
  if (mayBeJson(contentType)) {
    try {
      JSON.parse(text);
      if (depthOf(text) >= LIMITS.eventDepth) report('data', 'too_deep', TOO_DEEP);
      return { data: text.trim() };
    } catch (error) {
      // The CloudEvents SDK sends plain strings unquoted under a JSON type; a broken object is a fault all the same.
      if (/^\s*[[{]/.test(text)) report('data', 'bad_json', `Not valid JSON: ${(error as Error).message}`);
    }
  }
  return { data: JSON.stringify(text) };
}
