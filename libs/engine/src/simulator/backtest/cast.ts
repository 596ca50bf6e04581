import { RUN_ERRORED, SUBJECT_DELETED, SUBJECT_UPDATED, type Acceptance } from '@morrow/contracts';
import { compileWorkflow, type StepDocument, type Workflow, type WorkflowDocument } from '@morrow/workflow';
import { listenedFor, type Workspace } from '../../workspace.js';

const EMITTED_BY = 'morrow/workflows/';

/** The workflows that a backtest plays. */
export interface Cast {
  draft: WorkflowDocument;
  published?: WorkflowDocument;
  /** Those that can hear what the workflow raises, at once or through each other. Both sides play them as they are. */
  downstream: WorkflowDocument[];
  /** Of the events that reach any of them. */
  types: ReadonlySet<string>;
  readsAttributes: boolean;
}

function typesHeardBy(workflow: Workflow): string[] {
  const triggers = workflow.trigger.kind === 'schedule' ? [] : workflow.trigger.events;
  return [...triggers, ...listenedFor(workflow, [])].map(({ event }) => event);
}

export const stepsIn = ({ steps = [] }: { steps?: StepDocument[] }): StepDocument[] =>
  steps.flatMap((step) => [step, ...stepsIn(step)]);

/** A type that is written with tokens may come to anything that begins as it does. */
function mayRaise(document: WorkflowDocument, type: string): boolean {
  if (type.startsWith('morrow.')) return type === RUN_ERRORED;
  return stepsIn(document).some(({ emit }) => {
    const [beginning = '', rest] = emit?.type.split(/\s*\{[{%]/) ?? [];
    return rest === undefined ? type === beginning : type.startsWith(beginning);
  });
}

export async function castOf(
  workspace: Workspace,
  draft: WorkflowDocument,
  documentOf: (name: string, version: number) => Promise<WorkflowDocument>,
): Promise<Cast> {
  const version = workspace.workflows.get(draft.name)?.version;
  const published = version === undefined ? undefined : await documentOf(draft.name, version);
  const versions = published ? [draft, published] : [draft];
  const [documents, workflows] = [[...versions], versions.map(compileWorkflow)];
  const others = new Map([...workspace.workflows].filter(([name, { enabled }]) => enabled && name !== draft.name));
  for (const document of documents) {
    for (const [name, { workflow, version }] of others) {
      if (!typesHeardBy(workflow).some((type) => mayRaise(document, type))) continue;
      others.delete(name);
      workflows.push(workflow);
      documents.push(await documentOf(name, version));
    }
  }
  const readsAttributes = workflows.some((workflow) => workflow.readsAttributes);
  const types = new Set([...workflows.flatMap(typesHeardBy), SUBJECT_DELETED]);
  if (readsAttributes) types.add(SUBJECT_UPDATED);
  return { draft, published, downstream: documents.slice(versions.length), types, readsAttributes };
}

/** The workflow whose run raised an event, going by how the engine writes such events. */
export function raiserOf({ type, source, data }: Acceptance['event']): string | undefined {
  if (type === RUN_ERRORED) return (JSON.parse(data) as { workflow: string }).workflow;
  return source.startsWith(EMITTED_BY) ? source.slice(EMITTED_BY.length) : undefined;
}

export const looksRaised = ({ type, source }: Acceptance['event']): boolean =>
  type === RUN_ERRORED || source.startsWith(EMITTED_BY);

/** What the cast's own runs raised is left out, since the runs that are played raise it again. */
export function isPlayed({ draft, downstream, types }: Cast, { event, depth }: Acceptance): boolean {
  if (!types.has(event.type)) return false;
  const raiser = depth === undefined ? undefined : raiserOf(event);
  return raiser !== draft.name && !downstream.some(({ name }) => name === raiser);
}
