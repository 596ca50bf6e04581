import { Problem, type FieldError } from '@morrow/service';
import { readSource, type CheckOptions, type SourceDocument } from '@morrow/workflow';
import { misnamed, textFaults } from '../document-text.js';

export const noSource = (name: string): Problem => new Problem(404, 'not_found', `There is no source "${name}".`);

export function checkSource(name: string, text: string, options: CheckOptions): SourceDocument | FieldError[] {
  const checked = textFaults(text) ?? readSource(text, options);
  if (!checked.ok) return checked.errors;
  return misnamed('source', checked.document.source, name) ?? checked.document;
}

/** As `checkSource`, refusing the request where that gives errors. */
export function demandSource(name: string, text: string, options: CheckOptions): SourceDocument {
  const checked = checkSource(name, text, options);
  if (Array.isArray(checked)) throw Problem.invalid(checked);
  return checked;
}
