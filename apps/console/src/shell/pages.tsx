import { Button } from '@mantine/core';
import { Compass } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { Empty } from '../components/empty.js';
import { Page } from '../components/page.js';

const WorkflowEditorPage = lazy(async () => ({
  default: (await import('../editor/workflow-editor.page.js')).WorkflowEditorPage,
}));

const LISTS = new Map<string, ReactNode>([]);

export function pageAt([section = '', id]: readonly string[]): ReactNode {
  if (section === 'workflows' && id) return <WorkflowEditorPage name={id} />;
  return (
    LISTS.get(section) ?? (
      <Page title="Not found">
        <Empty
          icon={Compass}
          title="There is no such page"
          action={
            <Button component="a" href="#/">
              Overview
            </Button>
          }
        >
          The address may be mistyped or cut short.
        </Empty>
      </Page>
    )
  );
}
