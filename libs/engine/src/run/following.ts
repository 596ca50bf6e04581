import type { Expression } from '@morrow/workflow';
import type { Place } from './place.js';

// A follower's key begins with its group: the attributes that it reads, as a JSON list. One that may read any has none.

const LONGEST_GROUP = 500;

const keyOf = ({ turn, key }: Place, group: string | true): string =>
  `${group === true ? '' : group}${turn.run.id}.${key}`;

export const groupIn = (key: string): string => key.slice(0, key.lastIndexOf(']') + 1);

/** Puts a waiting step among its subject's followers, if any of the expressions reads an attribute. */
export function follow(place: Place, expressions: readonly (Expression<unknown> | undefined)[]): void {
  const { run, decision } = place.turn;
  const reads = expressions.flatMap((expression) => [...(expression?.reads ?? [])]);
  const names = new Set(reads.flatMap((name) => (name.startsWith('subject.') ? name.slice('subject.'.length) : [])));
  if (run.subject === undefined || names.size === 0) return;
  const list = JSON.stringify([...names].sort());
  const group = names.has('*') || list.length > LONGEST_GROUP ? true : list;
  decision.shelves.subjects().hold(run.subject);
  decision.shelves.followers(run.subject).put(keyOf(place, group), { run: run.id, step: place.key });
  place.state.follows = group;
}

export function stopFollowing(place: Place): void {
  const { state, turn } = place;
  const { decision, run } = turn;
  if (state.follows && run.subject !== undefined)
    decision.shelves.followers(run.subject).remove(keyOf(place, state.follows));
  state.follows = undefined;
}
