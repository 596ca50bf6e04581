import { addDuration, approximateMs, describeDuration, formatInstant, type Instant } from '@morrow/time';
import type { Cap } from '@morrow/workflow';
import { pausesOver } from '../../attempts/objection.js';
import { digest, type CapUses } from '../../state/collections.js';
import type { Workspace } from '../../workspace.js';
import { stepsWithin, type RunStep } from '../run-edit.js';
import { scopeOf } from '../scope.js';
import { switchesOf } from './gates.js';
import { failStep, haltStep } from './step-end.js';

// The uses of a key are numbered. A cap is full while the use that lies `limit` back is younger than `per`, so it reads one.

/** Older uses leave the key's entry this many at a time, so that a use costs the same under any limit. */
const BATCH = 16;
/** Covers what months, holidays and clock changes add to a length that is only approximate. */
const keptFor = ({ per }: Cap): number =>
  Math.ceil(approximateMs(per) * 1.1) + (per.ms === approximateMs(per) ? 0 : 3 * 86_400_000);

const longest = new WeakMap<Workspace, number>();

/** Any step of the workspace may come to share a key, and looks back by its own `per`. */
function longestKept(workspace: Workspace): number {
  let ms = longest.get(workspace);
  if (ms === undefined) {
    const steps = [...workspace.workflows.values()].flatMap(({ workflow }) => workflow.allSteps);
    longest.set(workspace, (ms = steps.reduce((most, { cap }) => Math.max(most, cap ? keptFor(cap) : 0), 0)));
  }
  return ms;
}

function useOf({ edit }: RunStep, key: string, { count, latest }: CapUses, number: number): Instant | undefined {
  if (number < 0 || count - number <= latest.length) return latest[latest.length - count + number];
  return edit.decision.collections.earlierUses(key).get(String(number - (number % BATCH)))?.[number % BATCH];
}

function addUse({ edit: { decision } }: RunStep, cap: Cap, key: string, { count, latest }: CapUses): void {
  const { collections, workspace, nowAtMost } = decision;
  const keep = { expiresAt: nowAtMost + Math.max(keptFor(cap), longestKept(workspace)) };
  if (latest.length === 2 * BATCH)
    collections.earlierUses(key).put(String(count - latest.length), latest.splice(0, BATCH), keep);
  collections.caps().put(key, { count: count + 1, latest: [...latest, nowAtMost] }, keep);
}

function takesPlace(runStep: RunStep, at: Instant): boolean {
  const { edit, step, seen } = runStep;
  const { cap } = step;
  if (!cap || seen?.counted || seen?.attempts || edit.run.test) return true;
  const { state } = runStep;
  const name = cap.key.evaluate(scopeOf(runStep));
  if (!name.ok) {
    state.startedAt = undefined;
    failStep(runStep, name);
    return false;
  }
  const key = digest(name.value);
  const uses = edit.decision.collections.caps().hold(key).get(key) ?? { count: 0, latest: [] };
  const use = useOf(runStep, key, uses, uses.count - cap.limit);
  const freeAt = use === undefined ? -Infinity : addDuration(use, cap.per, edit.settings);
  if (freeAt <= edit.now) {
    addUse(runStep, cap, key, uses);
    state.counted = true;
    return true;
  }
  const message = `"${name.value}" has had its ${cap.limit} in ${describeDuration(cap.per)}. A place comes free at ${formatInstant(freeAt)}.`;
  [state.startedAt, state.passedAt] = [undefined, at];
  haltStep(runStep, { status: 'skipped', note: { code: 'capped', message } });
  return false;
}

/** A block that a pause would hold at its first action has not really begun. */
function isHeldInside(block: RunStep): boolean {
  const { decision, run, now } = block.edit;
  const [switches, { pauses }] = [switchesOf(block), decision.workspace];
  const within = pauses && block.step.body.kind === 'block' ? stepsWithin(block.step) : [];
  if (!pauses || !switches || within.length === 0 || within.some(({ kind }) => kind === 'loop' || kind === 'repeat'))
    return false;
  const steps = [...switches.steps, ...within.map(({ id }) => id)];
  return (
    pausesOver(pauses, { workflow: run.workflow, step: block.key, switches: { ...switches, steps } }, now).length > 0
  );
}

/**
 * A gate that counts the step, once, as it is about to begin. `at` is when it became free to. What a pause holds is counted
 * when it goes, or a cap would let all of it go at once.
 */
export function passesCap(runStep: RunStep, at: Instant): boolean {
  const { step, seen } = runStep;
  if (step.cap && !seen?.counted && isHeldInside(runStep)) {
    runStep.state.counted = false;
    return true;
  }
  const uncounted =
    step.body.kind === 'action' ? runStep.lineage.filter((around) => around.seen?.counted === false) : [];
  return uncounted.reverse().every((block) => takesPlace(block, at)) && takesPlace(runStep, at);
}
