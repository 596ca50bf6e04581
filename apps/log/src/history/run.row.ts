import type { AttemptRecord, RunRecord, RunStatus } from '@morrow/contracts';
import { attemptKey, type History, type StoredStep } from './history.js';

/** A row is rewritten whenever anything in it changes, so a run that grows past this many characters is spilled. */
const LONGEST_ROW = 7000;
/** More steps than this could not fit, so there is no need to try. */
const MOST_STEPS = 50;

export interface RunRow {
  id: string;
  workspace: string;
  workflow: string;
  subject: string | null;
  event_id: string;
  status: RunStatus;
  started_at: number;
  ended_at: number | null;
  revision: number;
  actions: number;
  spilled: boolean;
  document: string;
  event: string | null;
}

interface RunDocument extends Pick<RunRecord, 'version' | 'eventType' | 'timezone' | 'test' | 'notes'> {
  steps?: StoredStep[];
  attempts?: AttemptRecord[];
}

export function fromRow(row: RunRow): History {
  const { version, eventType, timezone, test, notes, steps, attempts } = JSON.parse(row.document) as RunDocument;
  return {
    workspace: row.workspace,
    revision: row.revision,
    run: {
      id: row.id,
      workflow: row.workflow,
      version,
      status: row.status,
      subject: row.subject ?? undefined,
      eventId: row.event_id,
      eventType,
      timezone,
      startedAt: row.started_at,
      endedAt: row.ended_at ?? undefined,
      test,
      notes,
    },
    event: row.event ?? undefined,
    steps: new Map(steps?.map((step) => [step.key, step])),
    attempts: new Map(attempts?.map((attempt) => [attemptKey(attempt), attempt])),
    spilled: row.spilled,
    spilledActions: row.spilled ? row.actions : 0,
  };
}

export interface Packed {
  history: History;
  spilled: boolean;
  document: string;
}

export function pack(history: History): Packed {
  const { version, eventType, timezone, test, notes } = history.run;
  const head: RunDocument = { version, eventType, timezone, test, notes };
  if (!history.spilled && history.steps.size <= MOST_STEPS) {
    const document = JSON.stringify({
      ...head,
      steps: [...history.steps.values()],
      attempts: [...history.attempts.values()],
    });
    if (document.length + (history.event?.length ?? 0) <= LONGEST_ROW) return { history, spilled: false, document };
  }
  return { history, spilled: true, document: JSON.stringify(head) };
}
