import { Button, Checkbox, Group, Text } from '@mantine/core';
import type { Wait } from '@morrow/client';
import { Hourglass } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAddress } from '../api/address.js';
import { useCan } from '../api/caller.js';
import { usePages } from '../api/reading.js';
import { Empty } from '../components/empty.js';
import {
  describeFilter,
  FilterBar,
  instantOf,
  TextFilter,
  UnlessFiltered,
  WorkflowFilter,
} from '../components/filters.js';
import { formatStep } from '../components/format.js';
import { When } from '../components/instant.js';
import { Clipped, RunLink, SubjectLink } from '../components/links.js';
import { Page } from '../components/page.js';
import { PagedTable, type Column } from '../components/table.js';
import { WaitControls } from './wait-controls.js';
import { chosenWaits, matchingWaits, oneWait } from './wait-target.js';

const KINDS: Record<Wait['kind'] | NonNullable<Wait['reason']>, string> = {
  delay: 'Its time',
  waitFor: 'An event',
  retry: 'A retry',
  round: 'Its next round',
  collect: 'More events',
  held: 'Room',
  throttle: 'Its throttle',
  endpoint: 'A busy endpoint',
  pause: 'A pause',
  lock: 'Its lock',
};
const stepOf = ({ step, index }: Wait): string => formatStep(step, index);

export const WAIT_COLUMNS: Column<Wait>[] = [
  { title: 'Due', cell: ({ dueAt }) => <When at={dueAt} /> },
  {
    title: 'Step',
    cell: (wait) => (
      <>
        <RunLink id={wait.run}>{stepOf(wait)}</RunLink>
        <Clipped minor>{wait.workflow}</Clipped>
      </>
    ),
  },
  { title: 'Subject', cell: ({ subject }) => <SubjectLink id={subject} /> },
  { title: 'Waits for', cell: ({ kind, reason }) => KINDS[reason ?? kind] },
  {
    title: 'Controls',
    controls: true,
    cell: (wait) => (
      <WaitControls target={oneWait(wait.id, stepOf(wait), wait.subject)} isHeld={wait.kind === 'held'} />
    ),
  },
];

function selectColumn(all: string[], chosen: string[], choose: (ids: string[]) => void): Column<Wait> {
  return {
    title: 'Select',
    width: 20,
    head: (
      <Checkbox
        size="xs"
        aria-label="Select this page"
        checked={chosen.length === all.length}
        indeterminate={chosen.length > 0 && chosen.length < all.length}
        onChange={() => choose(chosen.length > 0 ? [] : all)}
      />
    ),
    cell: ({ id, step, subject }) => (
      <Checkbox
        size="xs"
        aria-label={`Select ${step} ${subject ?? ''}`}
        checked={chosen.includes(id)}
        onChange={({ target }) => choose(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))}
      />
    ),
  };
}

export function WaitsPage(): ReactNode {
  const { workflow, step, subject, pause, ...query } = useAddress().query;
  const [dueAfter, dueBefore] = [instantOf(query.dueAfter), instantOf(query.dueBefore)];
  const filter = { workflow, step, subject, pause, dueAfter, dueBefore };
  const inWords = describeFilter(
    { workflow, step, subject, pause },
    { 'a time after': dueAfter, 'a time before': dueBefore },
  );
  const pages = usePages('GET /v1/waits', filter);
  const shown = pages.result.data?.items.map(({ id }) => id) ?? [];
  // Acting on every page is asked for by name, and for one filter alone.
  const [selection, select] = useState<{ ids: string[]; allWith?: string }>({ ids: [] });
  const all = selection.allWith === inWords;
  if (!all && selection.allWith !== undefined) select({ ids: [] });
  const chosen = all ? shown : shown.filter((id) => selection.ids.includes(id));
  const target = all ? matchingWaits(filter, inWords) : chosenWaits(chosen);
  const operates = useCan('operator');
  const everything = inWords ? 'all that match' : 'all waits';
  return (
    <Page title="Waits" description="Everything that is waiting, soonest first.">
      <FilterBar>
        <WorkflowFilter />
        <TextFilter name="step" label="Step" />
        <TextFilter name="subject" label="Subject" />
        {pause && <TextFilter name="pause" label="Held by the pause" />}
        <TextFilter name="dueAfter" label="Due after" type="datetime-local" />
        <TextFilter name="dueBefore" label="Due before" type="datetime-local" />
      </FilterBar>
      {operates && shown.length > 0 && (
        <Group role="group" aria-label="In bulk" gap={6} px="md" py="xs" bg="var(--inset)" bdrs="md">
          <Text fw={600}>{all ? `Selected: ${everything}, on every page` : `${chosen.length} selected`}</Text>
          <Button
            variant="default"
            size="xs"
            mr="auto"
            onClick={() => select({ ids: [], allWith: all ? undefined : inWords })}
          >
            {all ? 'Select none' : `Select ${everything}`}
          </Button>
          {chosen.length > 0 && <WaitControls target={{ ...target, onDone: () => select({ ids: [] }) }} />}
        </Group>
      )}
      <PagedTable
        label="Waits"
        pages={pages}
        columns={operates ? [selectColumn(shown, chosen, (ids) => select({ ids })), ...WAIT_COLUMNS] : WAIT_COLUMNS}
        keyOf={({ id }) => id}
        empty={
          <UnlessFiltered>
            <Empty icon={Hourglass} title="Nothing is waiting">
              A run shows here when it reaches a delay or a later block, waits for an event, or will retry an action.
            </Empty>
          </UnlessFiltered>
        }
      />
    </Page>
  );
}
