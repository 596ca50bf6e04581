import { Button, Group, Paper, Table, Text, VisuallyHidden } from '@mantine/core';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cursors, Pages } from '../api/reading.js';
import { Loaded } from './loaded.js';

export interface Column<Row> {
  title: string;
  /** In place of the title. */
  head?: ReactNode;
  cell: (row: Row) => ReactNode;
  width?: number;
  /** Holds the row's buttons: at the right, with a title only for screen readers. */
  controls?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
}

export function DataTable<Row>({ label, columns, keyOf, rows }: TableProps<Row> & { rows: readonly Row[] }): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} style={{ overflowX: 'auto', position: 'relative' }}>
      <Table aria-label={label} verticalSpacing={9} horizontalSpacing="md" borderColor="var(--line)">
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ title, head, width, controls }) => (
              <Table.Th key={title} w={width} fw={600}>
                {head ?? (controls ? <VisuallyHidden>{title}</VisuallyHidden> : title)}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={keyOf(row)}>
              {columns.map(({ title, cell, controls }) => (
                <Table.Td key={title}>
                  {controls ? (
                    <Group gap={6} justify="flex-end" wrap="nowrap" miw="max-content">
                      {cell(row)}
                    </Group>
                  ) : (
                    cell(row)
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

export function Pager({ cursors, next }: { cursors: Cursors; next: string | null }): ReactNode {
  const { number, back, forward } = cursors;
  if (!back && !next) return null;
  return (
    <Group justify="flex-end" gap="xs">
      <Text c="dimmed">Page {number}</Text>
      <Button variant="default" size="xs" leftSection={<ChevronLeft size={14} />} disabled={!back} onClick={back}>
        Previous
      </Button>
      <Button
        variant="default"
        size="xs"
        rightSection={<ChevronRight size={14} />}
        disabled={!next}
        onClick={() => next && forward(next)}
      >
        Next
      </Button>
    </Group>
  );
}

export function PagedTable<Row>(props: TableProps<Row> & { pages: Pages<Row>; empty: ReactNode }): ReactNode {
  const { pages, empty, ...table } = props;
  return (
    <Loaded result={pages.result}>
      {({ items, next }) => (
        <>
          <Paper withBorder>{items.length > 0 ? <DataTable {...table} rows={items} /> : empty}</Paper>
          <Pager cursors={pages.cursors} next={next} />
        </>
      )}
    </Loaded>
  );
}
