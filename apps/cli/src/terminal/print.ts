import { once } from 'node:events';
import { stringifyJson } from '@morrow/json';
import { plain } from './plain.js';

/** Rows are aligned a block at a time, so that a list of any length streams. */
const BLOCK_ROWS = 1000;

export type Cell = string | number | null | undefined;
export type Columns<Item> = Record<string, (item: Item) => Cell>;

/** Waits for a slow reader rather than piling its output up in memory. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export const printLine = (text: string): Promise<void> => write(`${plain(text)}\n`);
export const printJson = (value: unknown): Promise<void> => printLine(stringifyJson(value));

export function aligned(rows: readonly Cell[][]): string {
  const texts = rows.map((row) => row.map((cell) => plain(String(cell ?? '-'))));
  const widths: number[] = [];
  for (const row of texts) row.forEach((text, at) => (widths[at] = Math.max(widths[at] ?? 0, text.length)));
  const padded = texts.map((row) => row.map((text, at) => text.padEnd(widths[at] ?? 0)));
  return padded.map((row) => `${row.join('  ').trimEnd()}\n`).join('');
}

export interface Listing<Item> {
  /** In the plural. */
  what: string;
  columns: Columns<Item>;
  limit?: number;
  json?: boolean;
}

/** A table, or a JSON array with one item a line. */
export async function printList<Item>(items: AsyncIterable<Item>, listing: Listing<Item>): Promise<void> {
  const { what, columns, limit, json } = listing;
  const rows: Cell[][] = [Object.keys(columns)];
  let count = 0;
  let isCut = false;
  for await (const item of items) {
    isCut = count === limit;
    if (isCut) break;
    if (json) await write(`${count === 0 ? '[' : ','}\n${plain(stringifyJson(item))}`);
    else rows.push(Object.values(columns).map((cellOf) => cellOf(item)));
    if (rows.length === BLOCK_ROWS) await write(aligned(rows.splice(0)));
    count += 1;
  }
  if (json) await write(count === 0 ? '[]\n' : '\n]\n');
  else await write(count === 0 ? `No ${what}.\n` : aligned(rows));
  if (isCut) console.error(`There are more ${what}. Show them with --limit N or --limit all.`);
}
