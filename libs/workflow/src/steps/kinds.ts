import { ACTION_KINDS, actionOf, isAction } from '../actions/index.js';
import type { BodyKind, Step, StepKind } from '../compiled.js';
import type { Offer } from '../document/offer.js';
import { short } from '../document/words.js';
import { BODIES, KEYED_BODIES } from './bodies.js';
import { capText } from './cap.schema.js';
import type { StepDocument } from './step.schema.js';
import { waitText } from './wait.schema.js';

// What can be read off a step as it is written.

export const STEP_KINDS: StepKind[] = [...ACTION_KINDS, ...(Object.keys(BODIES) as BodyKind[])];

/** The keys of which a step has at most one. */
export const BODY_KEYS = [
  ...ACTION_KINDS,
  'later' as const,
  ...(Object.keys(KEYED_BODIES) as (keyof typeof KEYED_BODIES)[]),
];

export const kindOf = (step: Partial<Record<keyof StepDocument, unknown>>): StepKind =>
  BODY_KEYS.find((key) => step[key] !== undefined) ?? (step.steps === undefined ? 'delay' : 'block');

/** What stands under the key of its kind. */
export const bodyOf = (step: StepDocument, kind = kindOf(step)): unknown => step[kind === 'block' ? 'steps' : kind];

export const holdsSteps = (kind: StepKind): boolean => !isAction(kind) && BODIES[kind].holdsSteps === true;

export function offerOf(kind: StepKind): Offer<Record<string, unknown>> {
  const { title, hint, blank } = isAction(kind) ? actionOf(kind) : BODIES[kind];
  return { title, hint, blank: isAction(kind) ? { [kind]: blank } : (blank as Record<string, unknown>) };
}

export function needsOf({ needs }: StepDocument): Step['needs'] {
  if (needs === undefined) return undefined;
  if (typeof needs === 'string' || Array.isArray(needs)) return { mode: 'all', steps: [needs].flat() };
  return needs.any ? { mode: 'any', steps: needs.any } : { mode: 'ended', steps: needs.ended ?? [] };
}

export function describeStep(step: StepDocument): string {
  const [kind, wait] = [kindOf(step), step.later ?? step.delay];
  const waiting = wait === undefined ? undefined : `wait ${waitText(wait, step.later === undefined ? 'step' : 'run')}`;
  const body = isAction(kind)
    ? actionOf(kind).sentence(step[kind])
    : BODIES[kind].sentence?.(bodyOf(step), step.steps?.length ?? 0);
  const doing = [waiting, body].filter(Boolean).join(', then ') + (step.cap ? ` (${capText(step.cap)})` : '');
  const sentence = step.if === undefined ? doing : `if ${short(step.if)}, ${doing}`;
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}
