import { parseJson, stringifyJson, type JsonObject } from '@morrow/json';
import { formatInstant } from '@morrow/time';
import { PAGE, type Decision } from '../decision.js';
import { noteEffect, notingEffects } from '../effects.js';
import type { RunStep } from '../run/run-edit.js';
import { withRun } from '../run/run-end.js';
import { groupIn } from '../run/waits/following.js';
import { followSubject } from '../run/waits/wake.js';
import type { Job } from '../state/collections.js';

type FollowersJob = Job & { kind: 'followers' };

const MOST_NAMES = 100;

/** The attributes that differ, unless they are many. */
function changedIn(before: string, after: string): string[] | undefined {
  const [a, b] = [before, after].map((text) => new Map(Object.entries(parseJson(text) as JsonObject)));
  const names = [...new Set([...(a?.keys() ?? []), ...(b?.keys() ?? [])])];
  const changed = names.filter((name) => stringifyJson(a?.get(name) ?? null) !== stringifyJson(b?.get(name) ?? null));
  return changed.length > MOST_NAMES ? undefined : changed;
}

const isAffected = (group: string, { changed }: FollowersJob): boolean =>
  !group || !changed || (JSON.parse(group) as string[]).some((name) => changed.includes(name));

function move(runStep: RunStep, { cause }: FollowersJob): void {
  const { parked, wait } = runStep.seen ?? {};
  followSubject(runStep);
  const { seen, key, status, edit } = runStep;
  const dueAt = seen?.wait?.dueAt;
  if (!cause || !parked || (seen?.parked && dueAt === wait?.dueAt)) return;
  const detail =
    seen?.parked && dueAt !== undefined
      ? `Step ${key} is now due at ${formatInstant(dueAt)}.`
      : `Step ${key} waits no more: ${status}.`;
  noteEffect(edit.decision, cause, { code: 'moved', workflow: edit.run.workflow, run: edit.run.id, detail });
}

/** Moves a page of the waits that read what has changed. Gives the job for the next page, if there is one. */
export const tellFollowers = (decision: Decision, job: FollowersJob): Job | undefined =>
  notingEffects(decision, job, job.cause, undefined, () => movePage(decision, job));

function movePage(decision: Decision, job: FollowersJob): FollowersJob | undefined {
  decision.collections.subjects().hold(job.subject);
  const followers = decision.collections.followers(job.subject);
  let { after } = job;
  for (let told = 0; ;) {
    const [next] = followers.page(after, 1)[0] ?? [];
    if (next === undefined) return undefined;
    const group = groupIn(next);
    if (!isAffected(group, job)) {
      after = `${group}~`;
      continue;
    }
    for (const [key, { run, step }] of followers.page(after, PAGE)) {
      if (groupIn(key) !== group) break;
      if (told++ === PAGE || decision.effort.isSpent) return { ...job, after };
      withRun(decision, run, (edit) => {
        const runStep = edit.runStep(step);
        if (runStep) move(runStep, job);
      });
      after = key;
    }
  }
}

/** `before`: the subject's attributes as they were. */
export function beginTelling(decision: Decision, subject: string, before: string): void {
  const { collections } = decision;
  if (collections.followers(subject).page('', 1).length === 0) return;
  const changed = changedIn(before, collections.subjects().get(subject) ?? '{}');
  const cause = decision.subjectUpdate?.event.subject === subject ? decision.subjectUpdate : undefined;
  const rest = tellFollowers(decision, { kind: 'followers', subject, changed, cause, generation: 0, after: '' });
  if (rest) decision.postpone(rest);
}
