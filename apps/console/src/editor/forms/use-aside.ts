import type { Field } from '../draft/field.js';
import { useEditor } from '../editor.context.js';
import { isFormComplete } from './open-form.js';

/** What an option takes out of the draft, kept so that choosing it again brings it back. */
export interface Aside {
  get: (option: string) => unknown;
  keep: (option: string, value: unknown) => void;
}

/** It outlasts the form, and follows a step by its id. */
export function useAside({ key }: Field): Aside {
  const { aside, draft, selected } = useEditor();
  const step = draft.steps.find((other) => other.key === selected);
  const place = step ? `${step.id} ${key.replace(step.key, '')}` : key;
  return {
    get: (option) => aside.get(`${place} ${option}`),
    keep: (option, value) => void aside.set(`${place} ${option}`, value),
  };
}

/**
 * The way to go from the `present` option to another, where each has a value of its own for the field. `fresh` is for an
 * option that has had none.
 */
export function useOptions(field: Field, present: string): (next: string, fresh: unknown) => void {
  const aside = useAside(field);
  return (next, fresh) => {
    if (!isFormComplete()) return;
    aside.keep(present, field.value);
    field.set(aside.get(next) ?? fresh);
  };
}
