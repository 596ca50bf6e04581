import { z } from 'zod';
import { Problem } from './problem.js';

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

/** Extend it with a route's filters: `pageQuery.extend({ workflow: keyText.optional() })`. */
export const pageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).default(100).describe('The most items in one page.'),
  cursor: z.string().max(8192).optional().describe('The `next` of the page before.'),
});

export type PageQuery = z.output<typeof pageQuery>;

export const pageOf = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> =>
  z.object({
    items: z.array(item),
    next: z.string().nullable().describe('The cursor of the next page; null on the last one.'),
  });

export const encodeCursor = (position: unknown): string => Buffer.from(JSON.stringify(position)).toString('base64url');

/** The position in a cursor, which is the caller's text and so is checked. Without a cursor, undefined. */
export function decodeCursor<Position>(cursor: string | undefined, schema: z.ZodType<Position>): Position | undefined {
  if (!cursor) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw Problem.invalid([{ path: 'cursor', code: 'bad_cursor', message: 'Not a cursor that this route gave.' }]);
  }
}

/** Makes a page of rows that were read with `limit + 1`: the extra one shows that there is more. */
export function toPage<Row>(rows: readonly Row[], limit: number, positionOf: (row: Row) => unknown): Page<Row> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? encodeCursor(positionOf(last)) : null };
}
