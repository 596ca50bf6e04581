import { VersionEntity } from '@morrow/catalog';
import { statement, type Database } from '@morrow/database';
import { SUBJECTS, type Records } from '@morrow/engine';
import { parseJson } from '@morrow/json';
import type { Instant } from '@morrow/time';
import type { WorkflowDocument } from '@morrow/workflow';
import { findLines } from '../events/pages.store.js';
import { recordedEvents, unroutedCompleteFrom, unroutedCounts } from '../events/recorded-events.js';
import { readCollection } from '../history/collections.store.js';

const READ_SUBJECTS = statement(
  'log.read-subjects',
  `select key, value from resolver.entries where workspace = $1 and collection = '${SUBJECTS}' and key = any($2::text[])`,
);

/** Each read stands alone, so that none holds the only connection for long. */
export function recordsOf(database: Database, workspace: string, period: { from: Instant; to: Instant }): Records {
  const pages = recordedEvents(database, workspace, period);
  return {
    async events() {
      const page = await pages.next();
      return page.done ? undefined : page.value;
    },
    async subjects(ids) {
      const rows = await database.query<{ key: string; value: string }>(READ_SUBJECTS, [workspace, ids]);
      return rows.map(({ key, value }) => [key, value]);
    },
    subjectsAfter: (id, limit) => readCollection(database, workspace, SUBJECTS, id, limit),
  };
}

export async function readVersion(
  database: Database,
  id: { workspace: string; name: string; version: number },
): Promise<WorkflowDocument> {
  const { document } = await database.manager.findOneByOrFail(VersionEntity, id);
  return parseJson(document) as unknown as WorkflowDocument;
}

/** What the event log lacks of a period. */
export interface Gaps {
  /** Its oldest event, if that is within the period. */
  beginsAt?: Instant;
  /** Of the given types, those that no workflow cared for at some time, and until when such events may be missing. */
  unrouted?: { types: string[]; before: Instant };
}

export async function readGaps(
  database: Database,
  workspace: string,
  since: Instant,
  types: ReadonlySet<string>,
): Promise<Gaps> {
  const oldest = await findLines(database, { workspace }).next();
  const beginsAt = !oldest.done && oldest.value.acceptedAt > since ? oldest.value.acceptedAt : undefined;
  const before = (await unroutedCompleteFrom(database, workspace)) ?? 0;
  if (before <= since) return { beginsAt };
  const counts = await unroutedCounts(database, workspace);
  const counted = new Set(counts.filter(({ lastAt }) => lastAt >= since).map(({ type }) => type));
  // The empty type stands for all that found no room, and so may be any.
  const lacking = [...types].filter((type) => counted.has(type) || counted.has(''));
  return { beginsAt, unrouted: lacking.length > 0 ? { types: lacking, before } : undefined };
}
