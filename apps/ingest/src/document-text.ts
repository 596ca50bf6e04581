import type { FieldError } from '@morrow/service';
import type { Rejected } from '@morrow/workflow';

export const DOCUMENT_TYPES = ['application/json', 'application/yaml'] as const;

/** Postgres would not store it. */
export function textFaults(text: string): Rejected | undefined {
  const message = 'The text holds a NUL character. Save the file as UTF-8.';
  return text.includes('\0') ? { ok: false, errors: [{ path: '', code: 'bad_character', message }] } : undefined;
}

export function misnamed(path: string, written: string, addressed: string): FieldError[] | undefined {
  const message = `The document is named "${written}", but the address names "${addressed}".`;
  return written === addressed ? undefined : [{ path, code: 'name_mismatch', message }];
}
