// What became of each event, for the event log. Nothing here is read by a later decision, except by a job of its own.
import { addEffect, type Acceptance, type EventEffect, type EventLine, type KeptEvent } from '@morrow/contracts';
import type { Expression } from '@morrow/workflow';
import type { ChangeSet } from './state/change-set.js';
import { partsOfOrder, type Cause, type Job } from './state/collections.js';

/** The part of a decision that effects are noted on. */
interface Noting {
  readonly changeSet: ChangeSet;
  readonly workspace: { name: string };
  paging?: { order: string; effects: EventEffect[] };
}

/** Of a condition, or of a value that was matched. */
const LONGEST_QUOTE = 500;

export const quoted = (text: string): string =>
  text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;

export const unmet = (
  workflow: string,
  conditions: readonly (Expression<boolean> | undefined)[],
  run?: string,
): EventEffect => ({
  code: 'condition_unmet',
  workflow,
  run,
  detail: conditions.flatMap((condition) => (condition?.source ? quoted(condition.source) : [])).join('; '),
});

/** An event without its data. */
export const headOf = ({ id, source, type, subject, time }: KeptEvent): KeptEvent => ({
  id,
  source,
  type,
  subject,
  time,
  data: '',
});

function linesOf({ changeSet, workspace }: Noting): Map<string, EventLine> {
  let lines = changeSet.events.get(workspace.name);
  if (!lines) changeSet.events.set(workspace.name, (lines = new Map<string, EventLine>()));
  return lines;
}

const keyOf = ({ order, event }: Cause): string => `${order}${event.id}\0${event.source}`;

/** Puts an event in the log. */
export function logEvent(
  decision: Noting,
  order: string,
  { event, acceptedAt, sequence, depth }: Acceptance<KeptEvent>,
  effects: EventEffect[] = [],
): EventLine {
  const line = { event, acceptedAt, sequence, depth, effects };
  linesOf(decision).set(keyOf({ order, event }), line);
  return line;
}

function write(decision: Noting, cause: Cause, effect: EventEffect): void {
  let line = linesOf(decision).get(keyOf(cause));
  if (!line) {
    line = logEvent(decision, cause.order, { event: headOf(cause.event), ...partsOfOrder(cause.order) });
    line.part = 'later';
  }
  addEffect(line.effects, effect);
}

export function noteEffect(decision: Noting, cause: Cause, effect: EventEffect): void {
  const { paging } = decision;
  if (paging?.order !== cause.order || addEffect(paging.effects, effect)) write(decision, cause, effect);
}

/**
 * Does a page of an event's job. The job carries the effects so far, so that those which are only counted are written once,
 * at its end. `otherwise` is the effect of a job that has had none.
 */
export function notingEffects<J extends Job>(
  decision: Noting,
  job: J,
  cause: Cause | undefined,
  otherwise: EventEffect | undefined,
  page: () => J | undefined,
): J | undefined {
  if (!cause) return page();
  const effects = job.effects ?? [];
  decision.paging = { order: cause.order, effects };
  const rest = page();
  decision.paging = undefined;
  if (rest) return { ...rest, effects };
  if (effects.length === 0 && otherwise) write(decision, cause, otherwise);
  for (const effect of effects) if (effect.more) write(decision, cause, effect);
  return undefined;
}
