import { Problem } from '@morrow/service';

/** Every process holds the whole catalog in memory, so each kind of thing in it has a bound. */
const MOST = { workspaces: 1000, workflows: 10_000, keys: 1000, secrets: 1000, sources: 100 } as const;

export function demandRoom(kind: keyof typeof MOST, count: number): void {
  if (count < MOST[kind]) return;
  const owner = kind === 'workspaces' ? 'An installation' : 'A workspace';
  throw new Problem(422, 'too_many', `${owner} may have ${MOST[kind]} ${kind} at most.`);
}
