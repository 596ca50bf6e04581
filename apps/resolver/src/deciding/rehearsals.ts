import { issuePasses, type Pass } from '@morrow/catalog';
import { newId, type Rehearsed } from '@morrow/contracts';
import type { Tx } from '@morrow/database';
import type { Draft } from '@morrow/engine';
import type { Instant } from '@morrow/time';

/** Stores a pass for each of the draft's rehearsals with the commit, and gives the messages that name them. */
export function offerRehearsals(tx: Tx, draft: Draft, now: Instant): Rehearsed[] {
  const passes: Pass[] = [];
  const messages: Rehearsed[] = [];
  for (const [run, { timer, revision, attempt, text }] of draft.rehearsals) {
    const id = newId(now);
    passes.push({ run, id, alarm: timer.id, rehearsal: text });
    messages.push({ workspace: timer.workspace, pass: id, revision, timer, attempt });
  }
  tx.beforeCommit(() => issuePasses(tx, passes));
  return messages;
}
