import { notifications } from '@mantine/notifications';
import { ProblemError, stringifyJson, type Morrow, type Workflow } from '@morrow/client';
import { useEffect, useState } from 'react';
import { useAct } from '../api/acting.js';
import { queryClient } from '../api/query-client.js';
import { askFirst } from '../components/confirm.js';
import { guardLeaving } from '../components/router.js';
import { asYaml } from './draft/source.js';
import { isFormComplete } from './forms/open-form.js';

export interface Saving {
  isDirty: boolean;
  /** The text as it was opened, or last saved from here. */
  base: string;
  pending?: 'save' | 'publish';
  save: (publish: boolean) => void;
}

interface Save {
  source: string;
  publish: boolean;
  overwrite?: boolean;
}

const OVERWRITE = {
  title: 'Somebody else has saved this workflow',
  body: 'Its draft has changed since you opened it. Saving replaces their changes with yours.',
  label: 'Replace their draft',
  danger: true,
};

async function storedSource(client: Morrow, name: string): Promise<string | undefined> {
  try {
    return asYaml((await client.request('GET /v1/workflows/{name}', { params: { name } })).draft.source);
  } catch (error) {
    if (error instanceof ProblemError && error.status === 404) return undefined;
    throw error;
  }
}

/** Saves and publishes, and lets nobody's changes be lost without a question. */
export function useSaving(name: string, initial: string, source: string): Saving {
  const [base, setBase] = useState(initial);
  const isDirty = source !== base;
  useEffect(
    () => (isDirty ? guardLeaving(`Leave without saving your changes to ${name}?`) : undefined),
    [isDirty, name],
  );

  const act = useAct(
    async (client, { source: body, publish, overwrite }: Save): Promise<Workflow | undefined> => {
      if (!overwrite && ![undefined, base, body].includes(await storedSource(client, name))) return undefined;
      return client.request('PUT /v1/workflows/{name}', {
        params: { name },
        query: { publish: String(publish) },
        body,
      });
    },
    { inline: true },
  );

  function save(input: Save): void {
    act.mutate(input, {
      onSuccess(workflow) {
        if (!workflow) return askFirst(OVERWRITE, () => save({ ...input, overwrite: true }));
        setBase(input.source);
        queryClient.setQueryData(['GET /v1/workflows/{name}', stringifyJson({ params: { name } })], workflow);
        const published = `Published version ${workflow.version}.${workflow.enabled ? '' : ' The workflow is off.'}`;
        notifications.show({ color: 'green', message: input.publish ? published : 'Draft saved.' });
        if (input.publish && workflow.warnings.length > 0) {
          const message = [...new Set(workflow.warnings.map((warning) => warning.message))].slice(0, 3).join(' ');
          notifications.show({ color: 'yellow', title: 'Its runs may fail', message, autoClose: 15_000 });
        }
      },
      onError(error) {
        const title = input.publish ? 'Not published' : 'Not saved';
        notifications.show({ color: 'red', title, message: error.message, autoClose: 15_000 });
      },
    });
  }

  const pending = act.isPending ? (act.variables.publish ? 'publish' : 'save') : undefined;
  return { isDirty, base, pending, save: (publish) => void (isFormComplete() && save({ source, publish })) };
}
