// What an editor needs of the language. None of it reaches Liquid, CEL or the zone rules, so it runs in a browser.
export { ACTION_KINDS, actionOf, isAction, isOutbound, type ActionKind } from './actions/index.js';
export type { BodyKind, StepKind } from './compiled.js';
export { pathText } from './document/problem.js';
export { placementFindings } from './rules/placement.rules.js';
export { COLLECT_STEP, describeCollect } from './steps/collect.schema.js';
export { describeStep, holdsSteps, kindOf, offerOf } from './steps/kinds.js';
export { stepIdSchema, type StepDocument } from './steps/step.schema.js';
export { triggerOf } from './triggers/index.js';
export { listed } from './document/words.js';
export type { WorkflowDocument } from './workflow.schema.js';
export { LIMITS } from '@morrow/contracts';
