import { LIMITS } from '@morrow/contracts';
import { isJsonObject, type JsonObject } from '@morrow/json';
import type { Step } from './compiled.js';
import { compileAt, idsIn } from './compiling/workflow.compiler.js';
import { toProblem, type CheckOptions, type Finding, type Problem, type Rejected } from './document/problem.js';
import { follow } from './document/schema.problems.js';
import { readShape, refused, tooLargeDocument, type Shaped, type SourceText } from './document/shape.js';
import { parseYaml, type ParsedYaml } from './document/yaml.js';
import { TEMPLATES } from './expressions/liquid/templates.js';
import { Compilation, Location } from './expressions/location.js';
import { checkNeeds } from './rules/needs.rules.js';
import { checkRedirects } from './rules/redirect.rules.js';
import { checkRunLimit } from './rules/run-limit.rules.js';
import { checkSince } from './rules/since.rules.js';
import { checkStructure } from './rules/structure.rules.js';
import { unsetVars } from './rules/vars.rules.js';
import { compileSource, sourceLocation } from './sources/source.compiler.js';
import { checkSourceRules } from './sources/source.rules.js';
import { sourceSchema, type SourceDocument } from './sources/source.schema.js';
import { documentText, workflowSchema, type WorkflowDocument } from './workflow.schema.js';

export type Checked<Document = WorkflowDocument> = { ok: true; document: Document } | Rejected;

const distinct = (findings: Finding[]): Finding[] => [
  ...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values(),
];

/** Counted before anything else, so that the refusal is quick. */
function hasTooManySteps(document: unknown): boolean {
  const found = [document];
  for (const block of found) {
    const steps = follow(block, ['steps']);
    if (!Array.isArray(steps)) continue;
    if (found.length - 1 + steps.length > LIMITS.workflowSteps) return true;
    found.push(...(steps as unknown[]));
  }
  return false;
}

const readsSteps = (step?: Step): boolean =>
  [step?.if, step?.notAfter, step?.body.kind === 'action' ? step.body.request : undefined].some((each) =>
    each?.reads.has('steps'),
  );

function check(value: unknown, options: CheckOptions, source?: SourceText): Shaped<WorkflowDocument> {
  if (hasTooManySteps(value)) {
    return refused('too_large', `The workflow has more than the limit of ${LIMITS.workflowSteps} steps.`, ['steps']);
  }
  const shaped = readShape(workflowSchema, value, LIMITS.workflowBytes, source);
  if (!shaped.ok) return shaped;
  const document = shaped.value;
  if (Buffer.byteLength(documentText(document)) > LIMITS.workflowBytes) return tooLargeDocument();
  const location = new Location(new Compilation(TEMPLATES, options, new Set(idsIn(document.steps))));
  const { findings } = location.compilation;
  checkStructure(location, document.steps, checkNeeds);
  checkSince(location, document.steps);
  const workflow = compileAt(location, document);
  checkRedirects(location, document, (index) => readsSteps(workflow.stepsById.get(document.steps[index]?.id ?? '')));
  // Adding up the delays follows `needs`, which must first be known to have no circle.
  if (findings.length === 0) checkRunLimit(location, workflow);
  return findings.length === 0 ? shaped : { ok: false, findings: distinct(findings) };
}

/** Applies every rule of publishing to a parsed document. */
export function checkWorkflow(value: unknown, options: CheckOptions = {}): Checked {
  const checked = check(value, options);
  return checked.ok ? { ok: true, document: checked.value } : { ok: false, errors: checked.findings.map(toProblem) };
}

function located(findings: Finding[], parsed: ParsedYaml & { ok: true }): Problem[] {
  const problems = findings.map((finding) => ({ ...toProblem(finding), ...parsed.locate(finding.path) }));
  return problems.sort((a, b) => a.line - b.line || a.column - b.column);
}

function read<T>(text: string, checkValue: (value: unknown, source: SourceText) => Shaped<T>): Checked<T> {
  const parsed = parseYaml(text, LIMITS.workflowBytes);
  if (!parsed.ok) return parsed;
  const checked = checkValue(parsed.value, parsed.sourceAt);
  return checked.ok ? { ok: true, document: checked.value } : { ok: false, errors: located(checked.findings, parsed) };
}

/** The same for YAML or JSON text, with a line and a column for each problem. */
export const readWorkflow = (text: string, options: CheckOptions = {}): Checked =>
  read(text, (value, source) => check(value, options, source));

/** Applies every rule of saving to the text of a source. */
export const readSource = (text: string, options: CheckOptions = {}): Checked<SourceDocument> =>
  read(text, (value, written) => {
    const shaped = readShape(sourceSchema, value, LIMITS.workflowBytes, written);
    if (!shaped.ok) return shaped;
    const location = sourceLocation(shaped.value, options);
    compileSource(shaped.value, location);
    checkSourceRules(location, shaped.value);
    const { findings } = location.compilation;
    return findings.length === 0 ? shaped : { ok: false, findings: distinct(findings) };
  });

/** Whether a file that may be either is a source rather than a workflow. */
export function isSourceText(text: string): boolean {
  const parsed = parseYaml(text, LIMITS.workflowBytes);
  return parsed.ok && isJsonObject(parsed.value) && 'source' in parsed.value && !('steps' in parsed.value);
}

/**
 * What does not stop a valid workflow from being published, and would fail its runs as the workspace stands. With the
 * text that the document was read from, each has a line and a column.
 */
export function warningsOf(document: WorkflowDocument, vars: JsonObject, text?: string): Problem[] {
  const location = new Location(new Compilation(TEMPLATES, undefined, new Set(idsIn(document.steps))));
  compileAt(location, document);
  const findings = unsetVars(location.compilation.varsUses, vars);
  const parsed = text !== undefined && findings.length > 0 ? parseYaml(text, LIMITS.workflowBytes) : undefined;
  return parsed?.ok ? located(findings, parsed) : findings.map(toProblem);
}
