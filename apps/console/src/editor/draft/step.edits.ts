import { offerOf, stepIdSchema, type StepKind } from '@morrow/workflow/language';
import { flatten, isCondition, listPath, needsOf, outlineOf, type Gap, type Step } from './outline.js';
import { isMapping, listOf, mappingOf, valueAt, withMember, withValue, type Mapping, type Path } from './value.js';

const STEMS: Partial<Record<StepKind, string>> = { http: 'request', delay: 'wait', waitFor: 'answer', block: 'filter' };

export const blankWorkflow = (name: string): Mapping => ({ name, trigger: { event: '' }, steps: [] });

function freeId(workflow: unknown, stem: string): string {
  const taken = new Set(flatten(outlineOf(workflow)).map(({ id }) => id));
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}_${number}`;
  return id;
}

function changeList(
  workflow: unknown,
  parent: Step | undefined,
  change: (list: readonly unknown[]) => unknown[],
): unknown {
  return withValue(workflow, listPath(parent), change(listOf(valueAt(workflow, listPath(parent)))));
}

/** A new `later` block goes last in its list, wherever it was asked for. No other step changes its order. */
export function addStep(workflow: unknown, { parent, index }: Gap, kind: StepKind): { workflow: unknown; path: Path } {
  const gap = kind === 'later' ? listOf(valueAt(workflow, listPath(parent))).length : index;
  const step = { id: freeId(workflow, STEMS[kind] ?? kind), ...offerOf(kind).blank };
  return {
    workflow: changeList(workflow, parent, (list) => list.toSpliced(gap, 0, step)),
    path: [...listPath(parent), gap],
  };
}

export const moveStep = (workflow: unknown, { parent, index }: Step, by: -1 | 1): unknown =>
  changeList(workflow, parent, (list) => list.toSpliced(index, 1).toSpliced(index + by, 0, list[index]));

/** What needed only this step goes back to following the one before it, rather than starting at once. */
export function removeStep(workflow: unknown, { parent, index, id }: Step): unknown {
  return changeList(workflow, parent, (list) => list.toSpliced(index, 1).map((step) => withNeed(step, id)));
}

function withNeed(step: unknown, id: string, replacement?: string): unknown {
  const { mode, ids } = needsOf(mappingOf(step));
  if (!ids.includes(id)) return step;
  const left = ids.flatMap((other) => (other === id ? (replacement ?? []) : other));
  const needs = mode === 'all' ? left : { [mode]: left };
  return withMember(step, 'needs', left.length > 0 ? needs : undefined);
}

export function idFault(workflow: unknown, step: Step, id: string): string | undefined {
  const [issue] = stepIdSchema.safeParse(id).error?.issues ?? [];
  if (issue) return issue.message;
  const isTaken = flatten(outlineOf(workflow)).some((other) => other.id === id && other.key !== step.key);
  return isTaken ? 'Another step has this id.' : undefined;
}

/** Also renames it in `needs` and `since`, and in the tokens and conditions that read its result. */
export function renameStep(workflow: unknown, step: Step, id: string): unknown {
  const renamed = withValue(workflow, [...step.path, 'id'], id);
  if (!/^[\w-]+$/.test(step.id)) return renamed;
  const mention = new RegExp(`(?<![\\w.])steps(\\.${step.id}(?![\\w-])|\\[(["'])${step.id}\\2\\])`, 'g');
  const inCode = (code: string): string =>
    code.replace(mention, /^[A-Za-z]\w*$/.test(id) ? `steps.${id}` : `steps["${id}"]`);
  function visit(value: unknown, key?: string, outer?: string): unknown {
    if (Array.isArray(value)) return value.map((item) => visit(item));
    if (isMapping(value))
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, visit(item, name, key)]));
    if (typeof value !== 'string') return value;
    if (outer === 'waitFor' && key === 'since') return value === step.id ? id : value;
    return isCondition(key, outer) ? inCode(value) : value.replace(/\{[{%].*?[}%]\}/gs, inCode);
  }
  return changeList(visit(renamed), step.parent, (list) => list.map((other) => withNeed(other, step.id, id)));
}
