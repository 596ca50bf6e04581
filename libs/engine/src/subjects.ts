import { LIMITS, type Note } from '@morrow/contracts';
import { mergePatch, parseJson, stringifyJson } from '@morrow/json';
import type { Decision } from './decision.js';

/** Attributes are the JSON text of an object. */
export type SubjectChange = { replace: string } | { merge: string };

export const mergeAttributes = (stored: string | undefined, patch: string): string =>
  stringifyJson(mergePatch(parseJson(stored ?? '{}'), parseJson(patch)));

/** Gives the reason when the change is refused. */
export function changeSubject(decision: Decision, id: string, change: SubjectChange): Note | undefined {
  const subjects = decision.collections.subjects().hold(id);
  const stored = subjects.get(id);
  const attributes = 'replace' in change ? change.replace : mergeAttributes(stored, change.merge);
  if (Buffer.byteLength(attributes) > LIMITS.subjectBytes) {
    return { code: 'too_large', message: `A subject's attributes may be ${LIMITS.subjectBytes / 1024} KiB at most.` };
  }
  if (attributes !== stored) {
    subjects.put(id, attributes);
    if (!decision.changedSubjects.has(id)) decision.changedSubjects.set(id, stored ?? '{}');
  }
  return undefined;
}
