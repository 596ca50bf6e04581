import { changesSubject, type EventEffect, type MorrowEvent, type Trigger } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Workflow } from '@morrow/workflow';
import type { Listened, PublishedWorkflow, Workspace } from '../workspace.js';

interface Interest {
  triggered: PublishedWorkflow[];
  /** One of those has a line, a cap or `overlap: skip`. */
  takesTurn?: true;
  listened: Listened[];
  /** The workflows that have it as a trigger, and are switched off. */
  off: string[];
}

/** The broker's clock stamps events from Kafka, and it may be behind the one that stamps publications. */
const CLOCK_SKEW_MS = 60_000;

const interests = new WeakMap<Workspace, Map<string, Interest>>();

const goesByArrival = ({ overlap, allSteps }: Workflow): boolean =>
  overlap.policy === 'skip' || allSteps.some(({ lock, cap, wait }) => lock ?? cap ?? wait?.queue);

function indexInterests(workspace: Workspace): Map<string, Interest> {
  const byType = new Map<string, Interest>();
  const interestFor = (type: string): Interest => {
    const interest = byType.get(type) ?? { triggered: [], listened: [], off: [] };
    byType.set(type, interest);
    return interest;
  };
  for (const [name, published] of workspace.workflows) {
    const { trigger } = published.workflow;
    for (const type of new Set(trigger.kind === 'schedule' ? [] : trigger.events.map(({ event }) => event))) {
      const interest = interestFor(type);
      if (published.enabled) interest.triggered.push(published);
      else interest.off.push(name);
      if (published.enabled && goesByArrival(published.workflow)) interest.takesTurn = true;
    }
    for (const entry of published.listensFor) interestFor(entry.event).listened.push({ ...entry, workflow: name });
  }
  interests.set(workspace, byType);
  return byType;
}

const interestsOf = (workspace: Workspace): Map<string, Interest> =>
  interests.get(workspace) ?? indexInterests(workspace);

export const interestIn = (workspace: Workspace, type: string): Interest | undefined =>
  interestsOf(workspace).get(type);

/** The event types that the workflows name. */
export const typesOf = (workspace: Workspace): Iterable<string> => interestsOf(workspace).keys();

/** What is to be said of an event that `route` has dropped. */
export function whyUnrouted(workspace: Workspace, type: string): EventEffect[] {
  const off = interestIn(workspace, type)?.off ?? [];
  return off.length > 0 ? off.map((workflow) => ({ code: 'not_live', workflow })) : [{ code: 'no_workflow' }];
}

/** Whether events of a type can cancel, end or move the waits of runs that are under way. */
export const reachesRuns = (workspace: Workspace, type: string): boolean =>
  changesSubject(type) || !!interestIn(workspace, type)?.listened.length;

/** The trigger for an accepted event, or nothing when no workflow cares for it. */
export function route(
  workspace: Workspace,
  event: MorrowEvent,
  acceptedAt: Instant,
  sequence: number,
): Trigger | undefined {
  const interest = interestIn(workspace, event.type);
  const starts = (interest?.triggered ?? [])
    // Reading a match key again must not start a workflow for events from before it existed.
    .filter(({ firstPublishedAt }) => acceptedAt >= firstPublishedAt - CLOCK_SKEW_MS)
    .map(({ workflow, version }) => ({ workflow: workflow.name, version }));
  if (starts.length === 0 && !reachesRuns(workspace, event.type)) return undefined;
  return { workspace: workspace.name, event, acceptedAt, sequence, starts, takesTurn: interest?.takesTurn };
}
