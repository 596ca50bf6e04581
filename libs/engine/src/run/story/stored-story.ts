import type { Story } from '@morrow/contracts';
import type { Workflow } from '@morrow/workflow';
import { Decision, NO_ENVIRONMENT } from '../../decision.js';
import { ChangeSet } from '../../state/change-set.js';
import { MemoryStore } from '../../state/memory.store.js';
import type { Run } from '../../state/run.js';
import type { RunStart } from '../../state/source.js';
import type { Workspace } from '../../workspace.js';
import { editOf } from '../saving.js';
import { runRecord } from './records.js';
import { storyOf } from './story.js';

/** A run as the resolver stores it. One that is spilled needs no start. */
export interface StoredRun {
  run: Run;
  eventId: string;
  runStart?: RunStart;
}

/** The published version that its story needs, or 0. */
export const versionToTell = ({ run, runStart }: StoredRun): number =>
  runStart?.definition?.kind === 'call' ? (runStart.definition.original?.version ?? 0) : runStart ? run.version : 0;

/** The story of an unfinished run is not stored apart, but read from its state. */
export function storedStory(workspace: Workspace, { run, eventId, runStart }: StoredRun, version?: Workflow): Story {
  if (run.spilled) return { run: runRecord(run, eventId, run.spilled), steps: [], attempts: [] };
  const decision = new Decision(
    new ChangeSet(new MemoryStore(() => version)),
    workspace,
    run.startedAt,
    NO_ENVIRONMENT,
  );
  const edit = runStart && editOf(decision, run, runStart);
  if (!edit) throw new Error(`The run ${run.id} lacks its event or its workflow.`);
  return storyOf(edit);
}
