import { Stack, Tabs } from '@mantine/core';
import { Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../api/address.js';
import { Empty } from '../components/empty.js';
import { FilterBar, instantOf, TextFilter, UnlessFiltered } from '../components/filters.js';
import { Page } from '../components/page.js';
import { EventsTable } from './events.table.js';
import { UnroutedTable } from './unrouted.table.js';

function AllEvents(): ReactNode {
  const { type, subject, source, id, from, to } = useAddress().query;
  return (
    <>
      <FilterBar>
        <TextFilter name="type" label="Type" />
        <TextFilter name="subject" label="Subject" />
        <TextFilter name="source" label="Source" w={110} />
        <TextFilter name="id" label="Event id" w={120} />
        <TextFilter name="from" label="Accepted from" type="datetime-local" />
        <TextFilter name="to" label="Accepted before" type="datetime-local" />
      </FilterBar>
      <EventsTable
        filter={{ type, subject, source, id, from: instantOf(from), to: instantOf(to) }}
        empty={
          <UnlessFiltered>
            <Empty icon={Radio} title="No events yet">
              Send one to /v1/events, or set up a source. Each shows here with what it did, or why it did nothing.
            </Empty>
          </UnlessFiltered>
        }
      />
    </>
  );
}

export function EventsPage(): ReactNode {
  const { query, setQuery } = useAddress();
  const tab = query.tab === 'unused' ? 'unused' : 'all';
  return (
    <Page title="Events" description="What each event did, or why it did nothing. Newest first, and kept up to date.">
      <Tabs
        value={tab}
        onChange={(name) => setQuery({ tab: name === 'unused' ? name : undefined })}
        keepMounted={false}
      >
        <Tabs.List mb="lg">
          <Tabs.Tab value="all">All events</Tabs.Tab>
          <Tabs.Tab value="unused">Unused types</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="all">
          <Stack gap="lg">
            <AllEvents />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="unused">
          <Stack>
            <UnroutedTable />
          </Stack>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
