import { Anchor, Badge, Button, Text } from '@mantine/core';
import type { Source } from '@morrow/client';
import { Cable, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';
import { useCan } from '../api/caller.js';
import { usePages } from '../api/reading.js';
import { Empty } from '../components/empty.js';
import { Relative } from '../components/instant.js';
import { Clipped } from '../components/links.js';
import { Page } from '../components/page.js';
import { type Column, PagedTable } from '../components/table.js';
import { textOf, valueAt } from '../editor/draft/value.js';
import { schemeOf, SCHEMES } from './schemes.js';

/** No source can have this name. */
export const NEW_SOURCE = '_new';

function Input({ source: { document, path } }: { source: Source }): ReactNode {
  const scheme = schemeOf(document);
  return (
    <>
      {path ? `Webhook: ${SCHEMES[scheme]?.[0] ?? scheme}` : 'Kafka topic'}
      <Clipped minor>{path ?? textOf(valueAt(document, ['kafka', 'topic']))}</Clipped>
    </>
  );
}

const COLUMNS: Column<Source>[] = [
  {
    title: 'Source',
    cell: ({ name, document }) => (
      <>
        <Anchor href={href(['sources', name])} fw={500}>
          {name}
        </Anchor>
        <Clipped minor>{textOf(document.description)}</Clipped>
      </>
    ),
  },
  { title: 'Takes', cell: (source) => <Input source={source} /> },
  {
    title: 'Makes',
    cell: ({ name, document }) => (
      <Anchor href={href(['events'], { source: name })}>{document.subject ? 'Changes to subjects' : 'Events'}</Anchor>
    ),
  },
  {
    title: 'State',
    cell: ({ fault }) => (
      <>
        <Badge color={fault ? 'red' : 'green'}>{fault ? 'Not working' : 'Ready'}</Badge>
        <Text size="xs" c="dimmed" maw={280}>
          {fault}
        </Text>
      </>
    ),
  },
  { title: 'Saved', cell: ({ savedAt }) => <Relative at={savedAt} /> },
];

export function SourcesPage(): ReactNode {
  const add = useCan('admin') && (
    <Button component="a" href={href(['sources', NEW_SOURCE])} leftSection={<Plus size={16} />}>
      New source
    </Button>
  );
  return (
    <Page title="Sources" description="Vendors’ webhooks and your own Kafka topics, mapped to events." actions={add}>
      <PagedTable
        label="Sources"
        pages={usePages('GET /v1/sources', {})}
        columns={COLUMNS}
        keyOf={({ name }) => name}
        empty={
          <Empty icon={Cable} title="No sources yet">
            A source lets Stripe, GitHub, Shopify or any other sender start and cancel runs, with no code between.
          </Empty>
        }
      />
    </Page>
  );
}
