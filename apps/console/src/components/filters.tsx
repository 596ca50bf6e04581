import { Button, Group, Select, TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAddress } from '../api/address.js';
import { useAll } from '../api/reading.js';
import { Empty } from './empty.js';
import { formatInstant } from './format.js';
import { STATUSES, type Status } from './status.js';

/** A filter's time is written in the address as the viewer's wall clock. What is no time is left for the server to refuse. */
export const instantOf = (local?: string): string | undefined =>
  local && !Number.isNaN(Date.parse(local)) ? new Date(local).toISOString() : local;

/** The other way, to the minute. */
export const localOf = (at: string): string =>
  new Date(Date.parse(at) - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** Such as `workflow "a" and subject "b"`, for a question that must say exactly what it is about. */
export function describeFilter(
  parts: Record<string, string | undefined>,
  times: Record<string, string | undefined>,
): string {
  const phrases = [
    ...Object.entries(parts).map(([name, value]) => value && `${name} “${value}”`),
    ...Object.entries(times).map(([name, at]) => at && `${name} ${Date.parse(at) ? formatInstant(at) : at}`),
  ];
  return new Intl.ListFormat('en').format(phrases.filter((phrase): phrase is string => !!phrase));
}

/** Filters live in the address, so that a view can be shared and survives going back. */
export function FilterBar({ children }: { children: ReactNode }): ReactNode {
  const { filters, setQuery } = useAddress();
  const names = Object.keys(filters);
  return (
    <Group role="search" className="filters" gap="xs" align="flex-end">
      {children}
      {names.length > 0 && (
        <Button
          variant="subtle"
          size="xs"
          onClick={() => setQuery(Object.fromEntries(names.map((name) => [name, undefined])))}
        >
          Clear filters
        </Button>
      )}
    </Group>
  );
}

export function TextFilter({ name, ...input }: TextInputProps & { name: string }): ReactNode {
  const { query, setQuery } = useAddress();
  const applied = query[name] ?? '';
  const [state, setState] = useState({ applied, typed: applied });
  if (state.applied !== applied) setState({ applied, typed: state.typed.trim() === applied ? state.typed : applied });
  const apply = useDebouncedCallback((typed: string) => setQuery({ [name]: typed.trim() }), 300);
  return (
    <TextInput
      size="xs"
      w={input.type ? 190 : 150}
      placeholder="Any"
      value={state.typed}
      onChange={({ target: { value } }) => {
        setState({ applied, typed: value });
        apply(value);
      }}
      onBlur={() => apply.flush()}
      {...input}
    />
  );
}

interface ChoiceProps {
  name: string;
  label: string;
  choices: { value: string; label: string }[];
}

export function ChoiceFilter({ name, label, choices }: ChoiceProps): ReactNode {
  const { query, setQuery } = useAddress();
  const chosen = query[name];
  const listed = !chosen || choices.some(({ value }) => value === chosen);
  return (
    <Select
      size="xs"
      w={180}
      label={label}
      placeholder="Any"
      data={listed ? choices : [{ value: chosen, label: chosen }, ...choices]}
      value={chosen ?? null}
      onChange={(value) => setQuery({ [name]: value ?? undefined })}
      limit={100}
      searchable
      clearable
    />
  );
}

export function WorkflowFilter(): ReactNode {
  const { data: workflows = [] } = useAll('GET /v1/workflows');
  const names = [...workflows.map(({ name }) => name), '$later'];
  return (
    <ChoiceFilter name="workflow" label="Workflow" choices={names.map((name) => ({ value: name, label: name }))} />
  );
}

const LABELS = { ...STATUSES, errors: { label: 'Errors or timed out' } };

/** The filters that runs and actions share. */
export function useLogFilter<S extends Status | 'errors'>(
  statuses: readonly S[],
  more?: ReactNode,
): { filter: LogFilter; status?: S; bar: ReactNode } {
  const { workflow, subject, event, from, to, status } = useAddress().query;
  return {
    filter: { workflow, subject, event, from: instantOf(from), to: instantOf(to) },
    status: status as S | undefined,
    bar: (
      <FilterBar>
        <WorkflowFilter />
        <ChoiceFilter
          name="status"
          label="Status"
          choices={statuses.map((value) => ({ value, label: LABELS[value].label }))}
        />
        <TextFilter name="subject" label="Subject" />
        <TextFilter name="event" label="Event id" w={120} />
        <TextFilter name="from" label="Run started from" type="datetime-local" />
        <TextFilter name="to" label="Run started before" type="datetime-local" />
        {more}
      </FilterBar>
    ),
  };
}

export type LogFilter = Partial<Record<'workflow' | 'subject' | 'event' | 'from' | 'to', string>>;

/** Tells an empty list from a filter that finds nothing. */
export function UnlessFiltered({ children }: { children: ReactNode }): ReactNode {
  if (Object.keys(useAddress().filters).length === 0) return children;
  return (
    <Empty icon={SearchX} title="Nothing matches these filters">
      Subjects and ids must match in full, capitals included.
    </Empty>
  );
}
