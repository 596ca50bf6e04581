import { actionOf, isAction } from '../actions/index.js';
import { quote } from '../document/failure.js';
import type { Reporter } from '../document/problem.js';
import { BODY_KEYS, holdsSteps, kindOf } from '../steps/kinds.js';
import type { StepDocument } from '../steps/step.schema.js';

const DEEPEST_BLOCK = 16;

function checkBody<R extends Reporter<R>>(location: R, step: StepDocument): void {
  const kind = kindOf(step);
  const isBlock = holdsSteps(kind);
  const [, second] = BODY_KEYS.filter((key) => step[key] !== undefined);
  if (second || (step.steps && !isBlock)) {
    const advice =
      step.later === undefined ? 'Make it two steps.' : 'Put what is to wait in the "steps" of the later block.';
    location
      .at(second ?? 'steps')
      .report('conflict', `A step cannot have both "${kind}" and "${second ?? 'steps'}". ${advice}`);
  } else if (isBlock && !step.steps) {
    const advice = kind === 'later' ? ' To pause the steps after it, use "delay".' : '';
    location.at('steps').report('required', `A ${kind} block needs "steps".${advice}`);
  }
  if (kind === 'delay' && step.delay === undefined) {
    location.report('required', `A step needs one of ${BODY_KEYS.join(', ')}, steps and delay.`);
  } else if (kind === 'delay' && step.if !== undefined) {
    location.at('if').report('misplaced', 'A bare delay takes no "if". Put it in a block that has the condition.');
  }
  if (step.later !== undefined && step.delay !== undefined) {
    location.at('delay').report('conflict', 'A later block has its own timing, so it takes no "delay".');
  }
  for (const key of ['retry', 'throttle'] as const) {
    if (step[key] && !isAction(kind)) location.at(key).report('misplaced', `Only an action takes "${key}".`);
  }
  if (step.cap && (kind === 'delay' || kind === 'redirect')) {
    location.at('cap').report('misplaced', `A ${kind === 'delay' ? 'bare delay' : kind} takes no "cap".`);
  }
  if (step.allowHosts && !(isAction(kind) && actionOf(kind).takesHosts)) {
    location.at('allowHosts').report('misplaced', 'Only http and redirect take "allowHosts".');
  }
  if (step.lock !== undefined && !isAction(kind) && !isBlock) {
    location.at('lock').report('misplaced', 'Only a block or an action takes a lock.');
  }
}

/** What may stand beside what, and inside what. */
export function checkStructure<R extends Reporter<R>>(
  location: R,
  steps: readonly StepDocument[],
  checkList?: (location: R, steps: readonly StepDocument[]) => void,
  around: StepDocument[] = [],
  ids = new Set<string>(),
): void {
  checkList?.(location, steps);
  steps.forEach((step, index) => {
    const here = location.at('steps', index);
    if (ids.has(step.id)) here.at('id').report('duplicate_id', `Another step has the id ${quote(step.id)}.`);
    ids.add(step.id);
    checkBody(here, step);
    if (step.later !== undefined && around.some((block) => block.later !== undefined)) {
      here.at('later').report('later_in_later', 'A later block cannot be inside another. Use "delay" here.');
    }
    if (step.later !== undefined && around.some((block) => block.repeat)) {
      here.at('later').report('misplaced', 'Rounds never overlap, so a repeat holds no later block. Use "delay" here.');
    }
    const holder = around.find((block) => block.lock !== undefined);
    if (step.lock !== undefined && holder) {
      here.at('lock').report('nested_lock', `Locks do not nest, and ${quote(holder.id)} already holds one.`);
    }
    if (step.redirect !== undefined && around.length > 0) {
      here.at('redirect').report('bad_redirect', 'A redirect must be at the top level, not in a block.');
    }
    if (step.steps && around.length >= DEEPEST_BLOCK) {
      here.report('too_deep', `Blocks are nested deeper than the limit of ${DEEPEST_BLOCK}.`);
    } else if (step.steps) {
      checkStructure(here, step.steps, checkList, [...around, step], ids);
    }
  });
}
