import { isDeepStrictEqual } from 'node:util';
import { LIMITS } from '@morrow/contracts';
import { parseJson, stringifyJson, type JsonObject } from '@morrow/json';
import { Problem, type FieldError } from '@morrow/service';
import {
  compileWorkflow,
  readWorkflow,
  warningsOf,
  type CheckOptions,
  type Workflow,
  type WorkflowDocument,
} from '@morrow/workflow';
import { misnamed, textFaults } from '../document-text.js';

/** A valid workflow: the text as its author wrote it, the document as JSON text, and the compiled form. */
export interface Definition {
  source: string;
  document: string;
  workflow: Workflow;
}

export function checkDefinition(name: string, source: string, options: CheckOptions): Definition | FieldError[] {
  const checked = textFaults(source) ?? readWorkflow(source, options);
  if (!checked.ok) return checked.errors;
  const errors = misnamed('name', checked.document.name, name);
  if (errors) return errors;
  return { source, document: stringifyJson(checked.document), workflow: compileWorkflow(checked.document) };
}

/** As `checkDefinition`, refusing the request where that gives errors. */
export function readDefinition(name: string, source: string, options: CheckOptions): Definition {
  if (Buffer.byteLength(source) > LIMITS.workflowBytes) {
    throw new Problem(413, 'too_large', `A workflow may be ${LIMITS.workflowBytes / 1024} KiB at most.`);
  }
  const checked = checkDefinition(name, source, options);
  if (Array.isArray(checked)) throw Problem.invalid(checked);
  return checked;
}

/** What sends nothing may name services, topics and secrets that are yet to be set up. */
export const draftOptions = ({ settings, topicPrefix }: CheckOptions): CheckOptions => ({ settings, topicPrefix });

export const compileStored = (document: string): Workflow =>
  compileWorkflow(parseJson(document) as unknown as WorkflowDocument);

export const warningsAbout = (source: string, document: string, vars: JsonObject = {}): FieldError[] =>
  warningsOf(parseJson(document) as unknown as WorkflowDocument, vars, source);

/** Comments, layout and the order of keys make no difference. */
export const isSameDocument = (a: string, b: string): boolean =>
  a === b || isDeepStrictEqual(parseJson(a), parseJson(b));
