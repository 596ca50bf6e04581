import type { JsonObject } from '@morrow/json';
import type { Instant, TimeSettings } from '@morrow/time';
import type { Listener, Workflow } from '@morrow/workflow';

/** An event type and what `cancelOn` or `waitFor` compares in it. */
export interface ListenedFor {
  event: string;
  /** One to a line. */
  path: string;
  by: 'cancelOn' | 'waitFor';
}

/** The same, and by which workflow. */
export type Listened = ListenedFor & { workflow: string };

export const pathOf = ({ match }: Listener): string => match.map(({ path }) => path).join('\n');
export const pathsIn = (path: string): string[] => path.split('\n');

/** What the root key allows a workspace. */
export interface WorkspaceLimits {
  eventsPerSecond?: number;
  waitingRuns?: number;
}

export interface PublishedWorkflow {
  /** The newest version. */
  workflow: Workflow;
  version: number;
  publishedAt: Instant;
  /** Numbering goes on when a deleted name is used again; versions below this one were deleted. */
  firstVersion: number;
  firstPublishedAt: Instant;
  enabled: boolean;
  /** When it was first published or last switched on. */
  enabledAt: Instant;
  disabledSteps: ReadonlySet<string>;
  /** Over all versions from `firstVersion` on, since runs of any of them may still wait. */
  listensFor: readonly ListenedFor[];
}

/** With none of these, it is the whole workspace. `step` comes with `workflow`, and takes in the steps inside it. */
export interface PauseScope {
  workflow?: string;
  step?: string;
  /** As the executor names it. A host with no port stands for all its ports. */
  endpoint?: string;
}

/** One that has ended is kept until all that it held has gone, so that nothing newer goes first. */
export interface Pause extends PauseScope {
  id: string;
  reason?: string;
  createdAt: Instant;
  endsAt?: Instant;
  perSecond?: number;
}

/** The line of what a pause holds. */
export const pauseLine = (id: string) => `pause/${id}` as const;

export const isInForce = ({ endsAt }: Pause, at: Instant): boolean => endsAt === undefined || at < endsAt;

/** A workspace's part of the catalog at one moment. A change makes a new object, so it can key a WeakMap. */
export interface Workspace {
  name: string;
  settings: TimeSettings;
  vars: JsonObject;
  limits?: WorkspaceLimits;
  /** When `settings` or `vars` last changed. */
  changedAt: Instant;
  /** The workflows that are published and not deleted. */
  workflows: ReadonlyMap<string, PublishedWorkflow>;
  /** Oldest first. Absent when there are none. */
  pauses?: readonly Pause[];
}

/** Whether a version of a workflow exists and is on, and the given steps with it. */
export function isLive(workspace: Workspace, workflow: string, version: number, steps: readonly string[]): boolean {
  const published = workspace.workflows.get(workflow);
  if (!published?.enabled || version < published.firstVersion) return false;
  return !steps.some((id) => published.disabledSteps.has(id));
}

const by =
  (what: ListenedFor['by']) =>
  (listener: Listener): ListenedFor => ({ event: listener.event, path: pathOf(listener), by: what });

/** Adds what a newly published version listens for to what the earlier ones do. */
export function listenedFor(workflow: Workflow, earlier: readonly ListenedFor[]): ListenedFor[] {
  const all: ListenedFor[] = [
    ...earlier,
    ...workflow.cancelOn.map(by('cancelOn')),
    ...workflow.allSteps.flatMap(({ body }) => (body.kind === 'waitFor' ? body.listeners.map(by('waitFor')) : [])),
  ];
  return [...new Map(all.map((entry) => [JSON.stringify([entry.by, entry.event, entry.path]), entry])).values()];
}
