import type { Expression } from '@morrow/workflow';
import type { RunStep } from '../run-edit.js';

// A follower's key begins with its group: the attributes that it reads, as a JSON list. One that may read any has none.

const LONGEST_GROUP = 500;

const keyOf = ({ edit, key }: RunStep, group: string | true): string =>
  `${group === true ? '' : group}${edit.run.id}.${key}`;

export const groupIn = (key: string): string => key.slice(0, key.lastIndexOf(']') + 1);

/** Puts a waiting step among its subject's followers, if any of the expressions reads an attribute. */
export function follow(runStep: RunStep, expressions: readonly (Expression<unknown> | undefined)[]): void {
  const { run, decision } = runStep.edit;
  const reads = expressions.flatMap((expression) => [...(expression?.reads ?? [])]);
  const names = new Set(reads.flatMap((name) => (name.startsWith('subject.') ? name.slice('subject.'.length) : [])));
  if (run.subject === undefined || names.size === 0) return;
  const list = JSON.stringify([...names].sort());
  const group = names.has('*') || list.length > LONGEST_GROUP ? true : list;
  decision.collections.subjects().hold(run.subject);
  decision.collections.followers(run.subject).put(keyOf(runStep, group), { run: run.id, step: runStep.key });
  runStep.state.follows = group;
}

export function stopFollowing(runStep: RunStep): void {
  const { state, edit } = runStep;
  const { decision, run } = edit;
  if (state.follows && run.subject !== undefined)
    decision.collections.followers(run.subject).remove(keyOf(runStep, state.follows));
  state.follows = undefined;
}
