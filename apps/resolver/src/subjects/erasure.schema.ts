import { z } from 'zod';

const instantText = z.string().meta({ format: 'date-time' });
const flag = z.stringbool().default(false);

export const deletionQuery = z
  .strictObject({
    erase: flag.describe(
      "Also remove the subject's runs, events and dead letters from all that is stored. For an admin.",
    ),
    dryRun: flag.describe('With `erase`: only count the runs.'),
  })
  .refine(({ erase, dryRun }) => erase || !dryRun, { path: ['dryRun'], message: 'Only an erasure has a dry run.' });
export type DeletionQuery = z.output<typeof deletionQuery>;

export const erasureSchema = z
  .object({
    status: z.enum(['erasing', 'done']),
    through: instantText.describe('What came for the subject up to this instant is erased.'),
    doneAt: instantText.nullable(),
    removed: z.object({ runs: z.int(), events: z.int(), deadLetters: z.int() }),
    kept: z
      .object({
        runs: z.array(z.string()).describe("Runs of others that one of the subject's events started or woke."),
        deadLetters: z.array(z.string()).describe('Those that mention its id, and may be about another.'),
      })
      .describe(
        "What may hold the subject's data and is not its own: up to 100 of each, for you to look at and delete.",
      ),
  })
  .meta({ id: 'Erasure' });
export type Erasure = z.output<typeof erasureSchema>;

export const erasurePreviewSchema = z
  .object({
    dryRun: z.literal(true),
    count: z.int().describe('Of its runs, ended or not.'),
    examples: z.array(z.object({ run: z.string(), workflow: z.string(), status: z.string() })),
  })
  .meta({ id: 'ErasurePreview' });
export type ErasurePreview = z.output<typeof erasurePreviewSchema>;
