import type { ReactNode } from 'react';
import { useApi } from '../api/reading.js';
import { DataText } from '../components/data-text.js';
import { Loaded } from '../components/loaded.js';
import { Page } from '../components/page.js';

export function WorkflowEditorPage({ name }: { name: string }): ReactNode {
  const workflow = useApi('GET /v1/workflows/{name}', { params: { name } });
  return (
    <Page title={name} parent={['Workflows', '#/workflows']}>
      <Loaded result={workflow}>{({ draft }) => <DataText label="Draft" value={draft.source} />}</Loaded>
    </Page>
  );
}
