import { quote } from '../document/failure.js';
import { suggestion } from '../document/nearest.js';
import type { Location } from '../expressions/location.js';
import type { StepDocument } from '../steps/step.schema.js';

/** The `since` of a `waitFor` names a step that it can see. `above` has the loop around each step so far. */
export function checkSince(
  location: Location,
  steps: readonly StepDocument[] = [],
  loops: readonly string[] = [],
  above = new Map<string, string | undefined>(),
): void {
  const { stepIds } = location.compilation;
  for (const [index, step] of steps.entries()) {
    const here = location.at('steps', index);
    above.set(step.id, loops.at(-1));
    checkSince(here, step.steps, step.loop === undefined ? loops : [...loops, step.id], above);
    const since = step.waitFor?.since;
    if (since === undefined) continue;
    const [loop, at] = [above.get(since), here.at('waitFor', 'since')];
    if (!stepIds.has(since))
      at.report('unknown_step', `There is no step ${quote(since)}.${suggestion(since, stepIds)}`);
    else if (!above.has(since))
      at.report('bad_since', `"since" names this step or one above it, and ${quote(since)} is below.`);
    else if (loop !== undefined && !loops.includes(loop))
      at.report('bad_since', `${quote(since)} begins once for each item of ${quote(loop)}. Name the loop instead.`);
  }
}
