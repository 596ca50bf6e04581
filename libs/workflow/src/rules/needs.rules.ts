import { quote } from '../document/failure.js';
import { suggestion } from '../document/nearest.js';
import type { Location } from '../expressions/location.js';
import { needsOf } from '../steps/kinds.js';
import type { StepDocument } from '../steps/step.schema.js';

/** A step without `needs` waits for the one before it, and that can close a circle too. */
function findCircle(steps: readonly StepDocument[]): string[] | undefined {
  const awaited = new Map(
    steps.map((step, index) => [step.id, needsOf(step)?.steps ?? (index > 0 ? [steps[index - 1]!.id] : [])]),
  );
  const clear = new Set<string>();
  function visit(id: string, trail: string[]): string[] | undefined {
    if (trail.includes(id)) return [...trail.slice(trail.indexOf(id)), id];
    if (clear.has(id)) return undefined;
    for (const next of awaited.get(id) ?? []) {
      const circle = visit(next, [...trail, id]);
      if (circle) return circle;
    }
    clear.add(id);
    return undefined;
  }
  for (const { id } of steps) {
    const circle = visit(id, []);
    if (circle) return circle;
  }
  return undefined;
}

export function checkNeeds(location: Location, steps: readonly StepDocument[]): void {
  const siblings = new Map(steps.map((step) => [step.id, step]));
  steps.forEach((step, index) => {
    const here = location.at('steps', index, 'needs');
    const { needs } = step;
    if (typeof needs === 'object' && !Array.isArray(needs) && !needs.any === !needs.ended) {
      here.report('bad_needs', '"needs" is a list, or has exactly one of "any" and "ended".');
    }
    const wrong = needsOf(step)?.steps.find((id) => !siblings.has(id) || siblings.get(id)?.later !== undefined);
    if (wrong === undefined) return;
    if (siblings.has(wrong)) here.report('bad_needs', `${quote(wrong)} is a later block, which no step can need.`);
    else if (location.compilation.stepIds.has(wrong))
      here.report('bad_needs', `${quote(wrong)} is not in the same list as this step.`);
    else here.report('bad_needs', `There is no step ${quote(wrong)}.${suggestion(wrong, siblings.keys())}`);
  });
  const circle = siblings.size === steps.length ? findCircle(steps) : undefined;
  if (!circle) return;
  const index = steps.findIndex((step) => step.needs !== undefined && circle.includes(step.id));
  const implied = circle.some((id) => siblings.get(id)?.needs === undefined);
  const advice = implied ? ' A step without "needs" waits for the one before it.' : '';
  location
    .at('steps', index, 'needs')
    .report('needs_circle', `These steps wait for each other: ${circle.join(' → ')}.${advice}`);
}
