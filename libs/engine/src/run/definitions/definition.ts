import { parseJson } from '@morrow/json';
import type { Schedule } from '@morrow/time';
import {
  actionOf,
  compileWorkflow,
  DEFAULT_RETRY,
  type ActionKind,
  type Expression,
  type Step,
  type Workflow,
  type WorkflowDocument,
} from '@morrow/workflow';
import type { Definition } from '../../state/source.js';
import { stepsWithin } from '../run-edit.js';

const NOTHING: ReadonlySet<string> = new Set();
export const constant = <T>(value: T): Expression<T> => ({ reads: NOTHING, evaluate: () => ({ ok: true, value }) });

export function withSteps(workflow: Omit<Workflow, 'steps' | 'allSteps' | 'stepsById'>, steps: Step[]): Workflow {
  const allSteps = steps.flatMap(stepsWithin);
  return { ...workflow, steps, allSteps, stepsById: new Map(allSteps.map((step) => [step.id, step])) };
}

function repeating(call: Step, schedule: Schedule): Step {
  const pace = { timing: constant({ schedule }), from: 'step', source: '' } as const;
  return (call.parent = {
    id: 'schedule',
    ordinal: call.ordinal++,
    kind: 'repeat',
    sentence: 'Repeat on a schedule',
    continueOnError: false,
    outputIsRead: false,
    body: { kind: 'repeat', pace, scheduled: true, steps: [call] },
  });
}

/** A `/v1/later` call or a replay is an ordinary run of one action whose request is already rendered. */
function callWorkflow(name: string, { step, action, timing, schedule }: Definition & { kind: 'call' }): Workflow {
  const { request, retry = DEFAULT_RETRY, throttle } = action;
  const definition = actionOf(request.kind);
  const only: Step = {
    id: step,
    ordinal: 0,
    kind: request.kind as ActionKind,
    sentence: definition.callsOut ? definition.alone : request.kind,
    wait: timing && { timing: constant(timing), from: 'run', source: '' },
    // One failure must not end a recurring call for good.
    continueOnError: schedule !== undefined,
    outputIsRead: false,
    body: { kind: 'action', request: constant(request), retry, throttle: throttle && constant(throttle) },
  };
  return withSteps(
    {
      name,
      trigger: { kind: 'any', events: [] },
      overlap: { policy: 'allow' },
      cancelOn: [],
      limits: {},
      readsSubject: false,
      readsAttributes: false,
    },
    [schedule ? repeating(only, schedule) : only],
  );
}

function testWorkflow({ document, step: id }: Definition & { kind: 'test' }): Workflow {
  const workflow = compileWorkflow(parseJson(document) as unknown as WorkflowDocument);
  const step = id === undefined ? undefined : workflow.stepsById.get(id);
  if (!step) return workflow;
  // This compilation is the test's own, so the step can be lifted out of its place.
  return withSteps(workflow, [Object.assign(step, { parent: undefined, needs: undefined })]);
}

const compiled = new WeakMap<Definition, Workflow>();

export function workflowOf(name: string, definition: Definition): Workflow {
  let workflow = compiled.get(definition);
  if (!workflow) {
    workflow = definition.kind === 'call' ? callWorkflow(name, definition) : testWorkflow(definition);
    compiled.set(definition, workflow);
  }
  return workflow;
}
