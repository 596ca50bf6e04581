import { stringifyJson, parseJson } from '@morrow/json';
import { checkWorkflow, compileWorkflow, type CheckOptions, type Scope, type WorkflowDocument } from './index.js';

export const NOW = Date.parse('2027-06-07T10:00:00Z');

export const documentOf = (steps: object[], more: object = {}) => ({
  name: 'w',
  trigger: { event: 'go' },
  steps: steps.map((step, index) => ({ id: `s${index}`, ...step })),
  ...more,
});

/** Goes through the stored text, as a published workflow does. */
export function compiled(steps: object[], more: object = {}) {
  const checked = checkWorkflow(documentOf(steps, more));
  if (!checked.ok) throw new Error(JSON.stringify(checked.errors));
  return compileWorkflow(parseJson(stringifyJson(checked.document)) as unknown as WorkflowDocument);
}

/** Each problem as "path code". */
export function problems(steps: object[], more: object = {}, options: CheckOptions = {}) {
  const checked = checkWorkflow(documentOf(steps, more), options);
  return checked.ok ? [] : checked.errors.map(({ path, code }) => `${path} ${code}`);
}

export const scopeOf = (data: object = {}, more: object = {}) =>
  ({
    event: { id: 'e1', type: 'go', subject: 'u1', data },
    subject: { id: 'u1' },
    vars: {},
    steps: {},
    run: { id: 'r1', startedAt: '2027-06-07T09:00:00Z' },
    now: NOW,
    timezone: 'UTC',
    ...more,
  }) as Scope;

/** The step's request, or the code of its failure. */
export function rendered(step: object, data: object = {}, more: object = {}) {
  const { body } = compiled([step]).steps[0]!;
  if (body.kind !== 'action') throw new Error('Not an action');
  const result = body.request.evaluate(scopeOf(data, more));
  return (result.ok ? result.value : result.code) as Record<string, unknown> | string;
}

/** One member of the step's request, or the code of its failure. */
export function member(key: string, step: object, data: object = {}, more: object = {}) {
  const request = rendered(step, data, more);
  return typeof request === 'string' ? request : request[key];
}
