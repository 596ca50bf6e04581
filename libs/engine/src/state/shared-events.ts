import type { KeptEvent, MorrowEvent, Trigger } from '@morrow/contracts';
import type { Decision } from '../decision.js';
import type { Listened } from '../workspace.js';
import { digest } from './collections.js';

/** What a key takes in place of the data, and what a row of its own must save to be worth reading. */
const KEY_BYTES = 100;
const WORTHWHILE_BYTES = 2000;
/** Guesses at how many runs will keep an event that ends a `waitFor`, is collected, or fires a `forEach`. */
const KEEPERS = { cancelOn: 1, collect: 2, waitFor: 3, forEach: 100 };

/**
 * The event as it is to be kept. Data that would be copied many times is stored once, under a key that SQL reads: the
 * event's id, "h" if listeners may hear it and else "r", and a digest. It stays for as long as listeners may look for it, or
 * any run has that event.
 */
export function shareEvent(
  decision: Decision,
  trigger: Trigger,
  order: string,
  listened: readonly Listened[],
): KeptEvent {
  const { event, starts, acceptedAt } = trigger;
  const { workspace, changeSet, collections } = decision;
  const started = starts.map(({ workflow }) => workspace.workflows.get(workflow)?.workflow);
  // The event log's copy. It is the lesser cost where each item of a loop would have to read the data from its row.
  let copies = started.some((workflow) => workflow?.allSteps.some(({ kind }) => kind === 'loop')) ? 0 : 1;
  for (const { by } of listened) copies += KEEPERS[by];
  for (const workflow of started)
    copies += workflow?.forEach ? KEEPERS.forEach : workflow?.steps[0]?.kind === 'collect' ? KEEPERS.collect : 1;
  if (copies < 2 || (event.data.length - KEY_BYTES) * (copies - 1) < WORTHWHILE_BYTES) return event;
  const shared = `${event.id}${listened.length > 0 ? 'h' : 'r'}${digest(event.source, order)}`;
  const workflows = listened.flatMap(({ by, workflow }) => (by === 'waitFor' ? workflow : []));
  const whileRunsOf = workflows.length > 0 ? { workflows, since: acceptedAt } : undefined;
  collections.events().put(shared, event.data, { expiresAt: decision.inLogUntil, whileRunsOf });
  changeSet.wholeEvents.set(`${workspace.name}/${shared}`, event);
  return { ...event, data: '', shared };
}

/** For an event that turned out to start nothing, and that nobody listens for. */
export function unshareEvent({ collections }: Decision, { shared }: KeptEvent): void {
  if (shared !== undefined) collections.events().remove(shared);
}

export function wholeEvent({ changeSet, collections, workspace }: Decision, event: KeptEvent): MorrowEvent {
  if (event.shared === undefined) return event;
  const { shared, ...head } = event;
  const id = `${workspace.name}/${shared}`;
  // With no data yet the source is guessing, and the decision will be made again.
  const whole = changeSet.wholeEvents.get(id) ?? { ...head, data: collections.events().get(shared) ?? '{}' };
  changeSet.wholeEvents.set(id, whole);
  return whole;
}
