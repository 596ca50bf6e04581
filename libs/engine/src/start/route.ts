import { SUBJECT_UPDATED, type MorrowEvent, type Trigger } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Workflow } from '@morrow/workflow';
import type { Listened, PublishedWorkflow, Workspace } from '../workspace.js';

interface Interest {
  triggered: PublishedWorkflow[];
  /** One of those has a line or `overlap: skip`. */
  takesTurn?: true;
  listened: Listened[];
}

/** The broker's clock stamps events from Kafka, and it may be behind the one that stamps publications. */
const CLOCK_SKEW_MS = 60_000;

const interests = new WeakMap<Workspace, Map<string, Interest>>();

const goesByArrival = ({ overlap, allSteps }: Workflow): boolean =>
  overlap.policy === 'skip' || allSteps.some(({ lock, wait }) => lock ?? wait?.queue);

function indexInterests(workspace: Workspace): Map<string, Interest> {
  const byType = new Map<string, Interest>();
  const interestFor = (type: string): Interest => {
    const interest = byType.get(type) ?? { triggered: [], listened: [] };
    byType.set(type, interest);
    return interest;
  };
  for (const [name, published] of workspace.workflows) {
    const { trigger } = published.workflow;
    if (published.enabled && trigger.kind !== 'schedule') {
      for (const type of new Set(trigger.events.map(({ event }) => event))) {
        interestFor(type).triggered.push(published);
        if (goesByArrival(published.workflow)) interestFor(type).takesTurn = true;
      }
    }
    for (const entry of published.listensFor) interestFor(entry.event).listened.push({ ...entry, workflow: name });
  }
  interests.set(workspace, byType);
  return byType;
}

export function interestIn(workspace: Workspace, type: string): Interest | undefined {
  return (interests.get(workspace) ?? indexInterests(workspace)).get(type);
}

/** Whether events of a type can cancel, end or move the waits of runs that are under way. */
export const reachesRuns = (workspace: Workspace, type: string): boolean =>
  type === SUBJECT_UPDATED || !!interestIn(workspace, type)?.listened.length;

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
