import type { RunsRepaired } from './api.generated.js';

export type Repaired = Omit<RunsRepaired, 'next'>;

/** Adds up the answers of a move or a resume, to its last page. */
export async function repairAll(page: (cursor?: string) => Promise<RunsRepaired>): Promise<Repaired> {
  const total: Repaired = { count: 0, examples: [], refused: [] };
  let cursor: string | undefined;
  do {
    const { count, examples, refused, next, asOf } = await page(cursor);
    if (asOf) total.asOf ??= asOf;
    total.count += count;
    if (total.examples.length === 0) total.examples = examples;
    total.refused.push(...refused);
    cursor = next ?? undefined;
  } while (cursor);
  return total;
}
