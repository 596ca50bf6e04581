import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { linesOf } from '../lines.js';
import { FORMAT, type Header, headerSchema } from './export.format.js';

/** Several times the largest row that Morrow stores. */
const LONGEST_LINE = 2 ** 27;

export interface Entry {
  value: unknown;
  size: number;
}

export interface OpenExport {
  header: Header;
  /** They end only once gzip's checksum has been found right. */
  entries: AsyncIterable<Entry>;
}

export const damaged = (why: string, cause?: unknown): Error =>
  new Error(`This is not a whole export of Morrow's: ${why}.`, { cause });

async function* entriesOf(input: Readable): AsyncGenerator<Entry, undefined> {
  // A fault of either stream reaches the loop below.
  const bytes = pipeline(input, createGunzip(), () => undefined);
  try {
    for await (const { text } of linesOf(bytes, LONGEST_LINE)) yield { value: JSON.parse(text), size: text.length };
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall ? error : damaged(message, error);
  }
}

export async function openExport(input: Readable): Promise<OpenExport> {
  const entries = entriesOf(input);
  const first = (await entries.next()).value?.value as { format?: unknown } | null | undefined;
  if (first?.format !== FORMAT && String(first?.format).startsWith('morrow-export-')) {
    throw new Error('This export is from a newer Morrow. Use that version or a later one.');
  }
  const header = headerSchema.safeParse(first).data;
  if (!header) throw damaged('it has no header');
  return { header, entries };
}
