import { Button } from '@mantine/core';
import { Compass } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { Empty } from '../components/empty.js';
import { Page } from '../components/page.js';
import { ActionsPage } from '../actions/actions.page.js';
import { DeadLettersPage } from '../dead-letters/dead-letters.page.js';
import { EventsPage } from '../events/events.page.js';
import { PausesPage } from '../pauses/pauses.page.js';
import { QueuesPage } from '../queues/queues.page.js';
import { RunsPage } from '../runs/runs.page.js';
import { SchedulesPage } from '../schedules/schedules.page.js';
import { SettingsPage } from '../settings/settings.page.js';
import { NEW_SOURCE, SourcesPage } from '../sources/sources.page.js';
import { LookupPage } from '../subjects/lookup.page.js';
import { SubjectPage } from '../subjects/subject.page.js';
import { WaitsPage } from '../waits/waits.page.js';
import { WorkflowsPage } from '../workflows/workflows.page.js';
import { RunPage } from '../runs/run.page.js';

// These bring large libraries, which the other pages need not wait for.
const OverviewPage = lazy(async () => ({ default: (await import('../overview/overview.page.js')).OverviewPage }));
const WorkflowEditorPage = lazy(async () => ({
  default: (await import('../editor/workflow-editor.page.js')).WorkflowEditorPage,
}));

const SourcePage = lazy(async () => ({ default: (await import('../sources/source.page.js')).SourcePage }));

const LISTS = new Map<string, ReactNode>([
  ['', <OverviewPage />],
  ['workflows', <WorkflowsPage />],
  ['sources', <SourcesPage />],
  ['events', <EventsPage />],
  ['subjects', <LookupPage />],
  ['runs', <RunsPage />],
  ['actions', <ActionsPage />],
  ['waits', <WaitsPage />],
  ['pauses', <PausesPage />],
  ['schedules', <SchedulesPage />],
  ['queues', <QueuesPage />],
  ['dead-letters', <DeadLettersPage />],
  ['settings', <SettingsPage />],
]);

export function pageAt([section = '', id]: readonly string[]): ReactNode {
  if (section === 'workflows' && id) return <WorkflowEditorPage name={id} />;
  if (section === 'runs' && id) return <RunPage id={id} />;
  if (section === 'sources' && id) return <SourcePage name={id === NEW_SOURCE ? undefined : id} />;
  if (section === 'subjects' && id) return <SubjectPage id={id} />;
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
