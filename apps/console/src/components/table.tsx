import { Button, Group, Paper, Stack, Table, Text, VisuallyHidden } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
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
      <Table className="rows" aria-label={label} verticalSpacing={9} horizontalSpacing="md" borderColor="var(--line)">
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ title, head, width, controls }) => (
              <Table.Th key={title} w={width} fw={600} data-kept={head ? '' : undefined}>
                {head ?? (controls ? <VisuallyHidden>{title}</VisuallyHidden> : title)}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={keyOf(row)}>
              {columns.map(({ title, head, cell, controls }) => (
                <Table.Td
                  key={title}
                  data-title={head || controls ? undefined : title}
                  data-kept={head ? '' : undefined}
                >
                  {controls ? <div className="row-controls">{cell(row)}</div> : <div>{cell(row)}</div>}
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
  const { result, cursors } = pages;
  const top = useRef<HTMLDivElement>(null);
  useDidUpdate(() => {
    if ((top.current?.getBoundingClientRect().top ?? 0) < 0) top.current?.scrollIntoView();
  }, [cursors.cursor]);
  const nothing = cursors.back ? (
    <Text c="dimmed" p="xl" ta="center">
      Nothing is left on this page.
    </Text>
  ) : (
    empty
  );
  return (
    <Stack ref={top} gap="lg" style={{ scrollMarginTop: 72 }}>
      <Loaded result={result}>
        {({ items }) => <Paper withBorder>{items.length > 0 ? <DataTable {...table} rows={items} /> : nothing}</Paper>}
      </Loaded>
      <Pager cursors={cursors} next={result.data?.next ?? null} />
    </Stack>
  );
}
