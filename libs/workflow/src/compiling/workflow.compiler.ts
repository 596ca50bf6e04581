import { checkZone, type TimeSettings } from '@morrow/time';
import type { Workflow } from '../compiled.js';
import { compileCondition } from '../expressions/cel/condition.js';
import { fixedDuration } from '../expressions/duration.js';
import { TEMPLATES } from '../expressions/liquid/templates.js';
import { Compilation, Location } from '../expressions/location.js';
import type { StepDocument } from '../steps/step.schema.js';
import type { WorkflowDocument } from '../workflow.schema.js';
import { compileCollect } from './collect.compiler.js';
import { compileListener } from './listener.compiler.js';
import { StepCompiler } from './step.compiler.js';
import { compileOverlap, compileTrigger } from './trigger.compiler.js';

export const idsIn = (steps: readonly StepDocument[] = []): string[] =>
  steps.flatMap((step) => [step.id, ...idsIn(step.steps)]);

function settingsFor(location: Location, { timezone, dateOrder }: WorkflowDocument): TimeSettings {
  const workspace = location.compilation.options?.settings;
  const refusal = timezone === undefined ? undefined : checkZone(timezone);
  if (refusal) location.at('timezone').report(refusal.code, refusal.message);
  return {
    ...workspace,
    timezone: (refusal ? undefined : timezone) ?? workspace?.timezone,
    dateOrder: dateOrder ?? workspace?.dateOrder,
  };
}

/** Always gives a workflow. What is wrong goes to the location, and the part concerned fails when it is evaluated. */
export function compileAt(location: Location, document: WorkflowDocument): Workflow {
  const { name, timezone, dateOrder, forEach } = document;
  const settings = settingsFor(location, document);
  const limits = {
    delay: fixedDuration(location.at('limits', 'delay'), document.limits?.delay),
    run: fixedDuration(location.at('limits', 'run'), document.limits?.run),
  };
  const rules = { settings, longestDelay: limits.delay };
  const gate = document.collect ? [compileCollect(location.at('collect'), document.collect, document, rules)] : [];
  const compiler = new StepCompiler(name, rules, [...gate]);
  const inSteps = document.collect ? location.seeing('steps', 'events') : location.seeing('steps');
  const parts = {
    trigger: compileTrigger(location.at('trigger'), document.trigger, settings),
    forEach: forEach === undefined ? undefined : compileCondition(location.at('forEach'), forEach),
    overlap: compileOverlap(location.at('overlap'), document),
    cancelOn: (document.cancelOn ?? []).map((listener, index) =>
      compileListener(location.at('cancelOn', index), listener),
    ),
    steps: [...gate, ...compiler.list(inSteps, document.steps)],
  };
  const { allSteps } = compiler;
  const { reads, outputsRead, anyOutputRead } = location.compilation;
  for (const step of allSteps) step.outputIsRead = anyOutputRead || outputsRead.has(step.id);
  const stepsById = new Map(allSteps.map((step) => [step.id, step]));
  const [readsSubject, readsAttributes] = [reads.has('subject'), reads.has('attributes')];
  return { name, timezone, dateOrder, ...parts, limits, allSteps, stepsById, readsSubject, readsAttributes };
}

/** Compiles a document that `checkWorkflow` has accepted. */
export const compileWorkflow = (document: WorkflowDocument): Workflow =>
  compileAt(new Location(new Compilation(TEMPLATES, undefined, new Set(idsIn(document.steps)))), document);
