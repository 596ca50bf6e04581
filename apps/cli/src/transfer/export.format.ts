import { z } from 'zod';

// An export is gzipped JSON Lines: the header, each table's name followed by its rows, and the end.
// Every value is in Postgres's own text form, which any later major reads and which loses no digit.

export const FORMAT = 'morrow-export-1';

export const headerSchema = z.object({
  format: z.literal(FORMAT),
  exportedAt: z.string(),
  migrations: z.array(z.string()),
  /** The sealed signing secret of the first workspace. Only the right encryption key opens it. */
  keyProof: z.string(),
});
export type Header = z.output<typeof headerSchema>;

export const tableSchema = z.object({ table: z.string(), columns: z.array(z.string()) });

export type Row = (string | null)[];

export const endSchema = z.object({ rows: z.int(), sequences: z.record(z.string(), z.string()) });
export type End = z.output<typeof endSchema>;

/** What one statement reads or writes, unless a single row is larger. */
export const PAGE = { rows: 2000, bytes: 2 ** 21 };
