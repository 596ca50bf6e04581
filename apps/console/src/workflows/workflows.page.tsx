import { Badge, Button, Group, Switch, Text } from '@mantine/core';
import type { WorkflowSummary } from '@morrow/client';
import { Plus, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';
import { useCan } from '../api/caller.js';
import { usePages } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { Empty } from '../components/empty.js';
import { openDialog } from '../components/form-dialog.js';
import { Relative } from '../components/instant.js';
import { Clipped, WorkflowLink } from '../components/links.js';
import { Page } from '../components/page.js';
import { PagedTable, type Column } from '../components/table.js';
import { deleting, useSwitch } from './changes.js';
import { NewWorkflowForm } from './new-workflow.form.js';

function OnOff({ workflow: { name, enabled, version } }: { workflow: WorkflowSummary }): ReactNode {
  const switchTo = useSwitch(name);
  const operates = useCan('operator');
  if (version === null) return <Clipped />;
  if (!operates) return enabled ? 'On' : 'Off';
  return <Switch aria-label={`${name} is on`} checked={enabled} onChange={() => switchTo(!enabled)} />;
}

function Controls({ name }: { name: string }): ReactNode {
  return (
    <>
      <Button component="a" href={href(['runs'], { workflow: name })} variant="default" size="xs">
        Runs
      </Button>
      <ActButton needs="admin" {...deleting(name)}>
        Delete
      </ActButton>
    </>
  );
}

const COLUMNS: Column<WorkflowSummary>[] = [
  { title: 'On', width: 70, cell: (workflow) => <OnOff workflow={workflow} /> },
  {
    title: 'Workflow',
    cell: ({ name, description }) => (
      <>
        <WorkflowLink name={name} />
        <Clipped minor width={280}>
          {description}
        </Clipped>
      </>
    ),
  },
  {
    title: 'Starts',
    cell: ({ triggerSentence }) => (
      <Text lineClamp={2} miw={160}>
        {triggerSentence}
      </Text>
    ),
  },
  {
    title: 'Version',
    cell: ({ version, unpublishedChanges }) => (
      <Group gap={6} wrap="nowrap">
        {version}
        {unpublishedChanges && <Badge color={version ? 'orange' : 'gray'}>{version ? 'Edited' : 'Draft'}</Badge>}
      </Group>
    ),
  },
  { title: 'Saved', cell: ({ savedAt }) => <Relative at={savedAt} /> },
  { title: 'Controls', controls: true, cell: ({ name }) => <Controls name={name} /> },
];

export function WorkflowsPage(): ReactNode {
  const pages = usePages('GET /v1/workflows', {});
  const create = useCan('admin') && (
    <Button leftSection={<Plus size={16} />} onClick={() => openDialog('New workflow', <NewWorkflowForm />)}>
      New workflow
    </Button>
  );
  return (
    <Page title="Workflows" description="What starts a run, what it does, and when." actions={create}>
      <PagedTable
        label="Workflows"
        pages={pages}
        columns={COLUMNS}
        keyOf={({ name }) => name}
        empty={
          <Empty icon={Workflow} title="No workflows yet">
            A workflow answers an event or a schedule with steps that run now or later.{' '}
            {create
              ? 'Build one with New workflow, or publish a file with “morrow publish”.'
              : 'An admin can create one.'}
          </Empty>
        }
      />
    </Page>
  );
}
