import { ProblemError } from '@morrow/client';
import { type ReactNode, useState } from 'react';
import { useCan } from '../api/caller.js';
import { useApi } from '../api/reading.js';
import { Failure } from '../components/failure.js';
import { Loading } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { Workbench } from './workbench.js';
import './editor.css';

/** An admin who opens a name that no workflow has gets an empty draft of it. */
export function WorkflowEditorPage({ name }: { name: string }): ReactNode {
  const canEdit = useCan('admin');
  const workflow = useApi('GET /v1/workflows/{name}', { params: { name } });
  const workspace = useApi('GET /v1/workspace', {});
  const isMissing = workflow.error instanceof ProblemError && workflow.error.status === 404;
  // The draft starts from a fresh answer, never a cached one, and then outlives any failure to read again.
  const [isOpen, setOpen] = useState(false);
  if (!isOpen && workflow.isFetchedAfterMount && (workflow.isSuccess || (isMissing && canEdit))) setOpen(true);

  if (isOpen && workspace.data) {
    return <Workbench name={name} saved={isMissing ? undefined : workflow.data} workspace={workspace.data} />;
  }
  const failed = [workspace, workflow].find(({ error }) => error);
  return (
    <Page title={name} parent={['Workflows', '#/workflows']}>
      {failed && !(failed === workflow && isMissing && canEdit) ? (
        <Failure title="This could not be loaded" error={failed.error} retry={failed.refetch} />
      ) : (
        <Loading />
      )}
    </Page>
  );
}
