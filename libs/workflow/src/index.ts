export type { Effect } from './actions/action.js';
export { bodyValue } from './actions/body-value.js';
export { sizeOf } from './actions/compile.js';
export type { EmailRequest } from './actions/email.action.js';
export type { HttpRequest } from './actions/http.action.js';
export type { BodySecret } from './actions/http.body.js';
export { misuseOf, type SendingUse } from './actions/secret.js';
export * from './actions/index.js';
export type { KafkaRequest } from './actions/kafka.action.js';
export { DEFAULT_RETRY } from './actions/pacing.js';
export { countSent, sharingBudget, workDone } from './expressions/budget.js';
export { callSchema, prepareCall, type PreparedCall } from './call.js';
export { checkWorkflow, isSourceText, readSource, readWorkflow, warningsOf, type Checked } from './check.js';
export type * from './compiled.js';
export type { Evaluated, Expression, Failure, Scope } from './expressions/expression.js';
export { keyFault } from './expressions/liquid/key.template.js';
export { valueAt } from './compiling/listener.compiler.js';
export { pathText, type CheckOptions, type Problem, type Rejected, type SecretUse } from './document/problem.js';
export { suggestion } from './document/nearest.js';
export { schemaProblems } from './document/schema.problems.js';
export { compileSource, type Mapped, type Mapping } from './sources/source.compiler.js';
export { objectionTo } from './sources/source.rules.js';
export * from './sources/source.schema.js';
export { SHORTEST_ROUND_MS, TOO_FAST } from './compiling/pace.compiler.js';
export { COLLECT_STEP } from './steps/collect.schema.js';
export { STEP_KINDS } from './steps/kinds.js';
export type { StepDocument } from './steps/step.schema.js';
export { describeTrigger } from './compiling/trigger.compiler.js';
export { compileWorkflow } from './compiling/workflow.compiler.js';
export {
  documentText,
  jsonSchemaOf,
  workflowNameSchema,
  workflowSchema,
  type WorkflowDocument,
} from './workflow.schema.js';
export { parseYaml, type ParsedYaml } from './document/yaml.js';
