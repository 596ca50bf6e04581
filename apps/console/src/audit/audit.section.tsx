import { Text } from '@mantine/core';
import { type AuditEntry, stringifyJson } from '@morrow/client';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../api/address.js';
import { useCaller } from '../api/caller.js';
import { usePages } from '../api/reading.js';
import { Empty } from '../components/empty.js';
import { ChoiceFilter, FilterBar, instantOf, TextFilter, UnlessFiltered } from '../components/filters.js';
import { formatInstant } from '../components/format.js';
import { When } from '../components/instant.js';
import { Clipped, SubjectLink } from '../components/links.js';
import { type Column, PagedTable } from '../components/table.js';

/** What actions begin with. */
const KINDS =
  'action dead-letter encryption-key key pause queue run schedule secret settings signing-secret source subject wait workflow workspace';

function shown(value: unknown): string {
  if (typeof value !== 'string') return stringifyJson(value);
  return /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value) && Date.parse(value) ? formatInstant(value) : value;
}

function Particulars({ of }: { of: Record<string, unknown> }): ReactNode {
  return Object.entries(of).map(([name, value]) => (
    <Text key={name} component="div" size="xs" c="dimmed" display="flex" style={{ gap: 4, alignItems: 'baseline' }}>
      <span style={{ flex: 'none' }}>{name}:</span>
      {name === 'subject' && typeof value === 'string' && value !== '(erased)' ? (
        <SubjectLink id={value} />
      ) : (
        <span style={{ overflowWrap: 'anywhere' }}>{shown(value)}</span>
      )}
    </Text>
  ));
}

function What({ entry: { workspace, target, filter, count, details } }: { entry: AuditEntry }): ReactNode {
  const isOthers = useCaller().workspace !== workspace;
  const changed = count === undefined ? {} : { changed: count.toLocaleString() };
  return (
    <div style={{ minWidth: 180, maxWidth: 420 }}>
      {target && <Clipped>{target}</Clipped>}
      <Particulars of={{ ...(isOthers && { workspace }), ...filter }} />
      <Particulars of={{ ...details, ...changed }} />
    </div>
  );
}

const COLUMNS: Column<AuditEntry>[] = [
  { title: 'Change', cell: ({ action }) => <Text fw={500}>{action}</Text> },
  { title: 'Of', cell: (entry) => <What entry={entry} /> },
  {
    title: 'By the key',
    cell: ({ key, keyId }) => (
      <>
        <Clipped width={200}>{key}</Clipped>
        {keyId !== key && (
          <Clipped minor width={200}>
            {keyId}
          </Clipped>
        )}
      </>
    ),
  },
  { title: 'When', cell: ({ at }) => <When at={at} /> },
];

export function AuditSection(): ReactNode {
  const { action, key, from, to } = useAddress().query;
  const pages = usePages('GET /v1/audit', { action, key, from: instantOf(from), to: instantOf(to) });
  return (
    <>
      <Text c="dimmed">
        Every change that a key has made, newest first. Events and writes to subjects are not among them.
      </Text>
      <FilterBar>
        <ChoiceFilter
          name="action"
          label="Change"
          choices={KINDS.split(' ').map((value) => ({ value, label: value }))}
        />
        <TextFilter name="key" label="Key’s name or id" />
        <TextFilter name="from" label="From" type="datetime-local" />
        <TextFilter name="to" label="Before" type="datetime-local" />
      </FilterBar>
      <PagedTable
        label="Audit trail"
        pages={pages}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty={
          <UnlessFiltered>
            <Empty icon={ScrollText} title="Nothing has been changed yet" />
          </UnlessFiltered>
        }
      />
    </>
  );
}
