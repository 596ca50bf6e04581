import type { FieldError, Workflow, WorkspaceSettings } from '@morrow/client';
import { createContext, use } from 'react';
import type { Step } from './draft/outline.js';
import type { Draft } from './draft/use-draft.js';
import type { Sample } from './trials/sample.js';

export interface Editor {
  name: string;
  /** Absent until the workflow is first saved. */
  saved?: Workflow;
  draft: Draft;
  problems: readonly FieldError[];
  canEdit: boolean;
  /** The workspace's, with the workflow's own zone and date order in their place. */
  settings: WorkspaceSettings;
  sample: Sample;
  changeSample: (change: Partial<Sample>) => void;
  /** See `useAside`. */
  aside: Map<string, unknown>;
  /** Whose form is open: a step's key, `trigger` or `settings`. */
  selected: string;
  select: (key: string) => void;
  test: (step?: Step) => void;
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = use(EditorContext);
  if (!editor) throw new Error('No workflow is open.');
  return editor;
}
