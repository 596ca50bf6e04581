import { kindOf, pathText, type StepKind } from '@morrow/workflow/language';
import { isWithin, listOf, mappingOf, memberOf, textOf, type Mapping, type Path } from './value.js';

/** A step of the draft, and where it stands. */
export interface Step {
  id: string;
  kind: StepKind;
  path: Path;
  /** The path as text. Unlike an id in a draft, it is always unique. */
  key: string;
  index: number;
  value: Mapping;
  parent?: Step;
  children: Step[];
}

/** A gap in a list of steps: the top level, or that of `parent`. */
export interface Gap {
  parent?: Step;
  index: number;
}

export const listPath = (parent?: Step): Path => [...(parent?.path ?? []), 'steps'];

export function outlineOf(holder: unknown, parent?: Step): Step[] {
  return listOf(memberOf(holder, 'steps')).map((item, index) => {
    const value = mappingOf(item);
    const path = [...listPath(parent), index];
    const step: Step = {
      id: textOf(value.id),
      kind: kindOf(value),
      path,
      key: pathText(path),
      index,
      value,
      parent,
      children: [],
    };
    step.children = outlineOf(value, step);
    return step;
  });
}

export const flatten = (steps: readonly Step[]): Step[] => steps.flatMap((step) => [step, ...flatten(step.children)]);

/** The step itself and the blocks around it. */
export const lineOf = (step?: Step): Step[] => (step ? [step, ...lineOf(step.parent)] : []);

/** Whether a step can read another: it can any but those in a loop that it is not in. */
export const canSee = (step: Step, other: Step): boolean =>
  lineOf(other.parent).every((block) => block.kind !== 'loop' || lineOf(step).includes(block));

export const stepsSeenAbove = (steps: readonly Step[], step: Step): Step[] =>
  steps.slice(0, steps.indexOf(step)).filter((other) => canSee(step, other));

/** Whether the text under a key, in the mapping under `outer`, is CEL and not a template. */
export const isCondition = (key = '', outer = ''): boolean =>
  ['if', 'loop', 'forEach'].includes(key) || (outer === 'repeat' && key === 'until');

export function needsOf({ needs }: Mapping): { mode: 'previous' | 'all' | 'any' | 'ended'; ids: string[] } {
  if (needs === undefined) return { mode: 'previous', ids: [] };
  const mode = (['any', 'ended'] as const).find((key) => memberOf(needs, key) !== undefined);
  return { mode: mode ?? 'all', ids: listOf(mode ? memberOf(needs, mode) : needs).map(textOf) };
}

/** The key of the form that mends a problem at this path: a step's, `trigger` or `settings`. */
export function ownerOf(problemPath: string, steps: readonly Step[]): string {
  const step = steps.findLast(({ key }) => isWithin(problemPath, key));
  return step?.key ?? (/^(trigger|forEach|collect)\b/.test(problemPath) ? 'trigger' : 'settings');
}
