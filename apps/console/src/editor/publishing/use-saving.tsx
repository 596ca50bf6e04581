import { type Morrow, stringifyJson, type Workflow } from '@morrow/client';
import { useEffect, useState } from 'react';
import { useAct } from '../../api/acting.js';
import { guardLeaving } from '../../api/address.js';
import { queryClient } from '../../api/query-client.js';
import { save } from '../../api/saving.js';
import { openDialog } from '../../components/dialog.js';
import { asYaml } from '../draft/source.js';
import { isFormComplete } from '../forms/open-form.js';
import { PublishForm } from './publish.form.js';

export interface Saving {
  isDirty: boolean;
  /** The text as it was opened, or last saved from here. */
  savedSource: string;
  isSaving: boolean;
  saveDraft: () => void;
  /** Shows what publishing would change, and asks. */
  publish: () => void;
}

/** What the changes in the editor started from. */
interface Base {
  source: string;
  workflow?: Workflow;
}

/** Saves and publishes, and lets nobody's changes be lost without a question. */
export function useSaving(name: string, opened: Base, source: string): Saving {
  const [base, setBase] = useState(opened);
  const isDirty = source !== base.source;
  useEffect(
    () => (isDirty ? guardLeaving(`Leave without saving your changes to ${name}?`) : undefined),
    [isDirty, name],
  );

  /** With `over`, it publishes in place of that live version and of no other. */
  async function store(client: Morrow, over?: number | null): Promise<Workflow> {
    const params = { name };
    const publish = over !== undefined;
    const workflow = await save({
      what: `the workflow “${name}”`,
      base: base.workflow,
      read: () => client.tagged('GET /v1/workflows/{name}', { params }),
      view: ({ draft }) => asYaml(draft.source),
      mine: asYaml(source),
      warning: ({ version }) =>
        version !== (base.workflow?.version ?? null) &&
        `They have also published version ${version}, which ${publish ? 'yours would replace' : 'stays live'}.`,
      write(condition, current) {
        if (publish && current?.version && current.version !== over)
          throw new Error(`Version ${current.version} has just been published, so yours was not. Look again.`);
        const query = { publish: String(publish) };
        return client.request('PUT /v1/workflows/{name}', { params, query, body: source, ...condition });
      },
    });
    setBase({ source, workflow });
    queryClient.setQueryData(['GET /v1/workflows/{name}', stringifyJson({ params })], workflow);
    return workflow;
  }

  const drafting = useAct((client) => store(client), { done: 'Draft saved.' });
  const form = <PublishForm name={name} source={source} base={base.workflow} publish={store} />;
  return {
    isDirty,
    savedSource: base.source,
    isSaving: drafting.isPending,
    saveDraft: () => void (isFormComplete() && drafting.mutate()),
    publish: () => void (isFormComplete() && openDialog(`Publish ${name}?`, form, 'lg')),
  };
}
