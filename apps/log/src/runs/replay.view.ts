import type { Tx } from '@morrow/database';
import type { HistoryReader } from '../history/history.reader.js';
import { readSteps, type LoggedStep } from '../history/steps.store.js';
import type { CredentialsService } from '../masking/credentials.service.js';
import type { ReplayView } from './run.schema.js';
import { isReplayable } from './run.view.js';

interface Readers {
  reader: HistoryReader;
  credentials: CredentialsService;
}

/** Whether a step can be replayed, and what became of its latest replay. */
export async function replayView({ reader, credentials }: Readers, tx: Tx, logged: LoggedStep): Promise<ReplayView> {
  const { replayedAs, history } = logged;
  const replay = replayedAs === undefined ? undefined : await reader.find(tx, history.workspace, replayedAs);
  const [action] = replay ? await readSteps(tx, replay, { actionsOnly: true }, 1) : [];
  const mask = action && (await credentials.maskForList(tx, action.history, [action]));
  return {
    replayable: isReplayable(logged),
    replayedAs,
    replay: action && mask && { status: action.step.status, notes: mask.notes(action.step.notes) },
  };
}
