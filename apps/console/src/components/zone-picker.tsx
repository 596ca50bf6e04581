import { Autocomplete, type AutocompleteProps, Group, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useApi } from '../api/reading.js';

function offsetInWords(ms: number): string {
  const clock = new Date(Math.abs(ms)).toISOString().slice(11, 16);
  return `UTC${ms < 0 ? '−' : '+'}${clock}`;
}

/** A text input that offers the server's zones by city, region or long name. It takes any text, a token included. */
export function ZonePicker(input: Omit<AutocompleteProps, 'data'> & { value: string }): ReactNode {
  const [search] = useDebouncedValue(input.value.slice(0, 100), 100);
  const zones = useApi('GET /v1/time/zones', { query: { search } }, { keepPrevious: true }).data?.zones ?? [];
  const offsets = new Map(zones.map(({ name, offsetMs }) => [name, offsetMs]));
  return (
    <Autocomplete
      label="Time zone"
      spellCheck={false}
      data={[...offsets.keys()]}
      filter={({ options }) => options}
      renderOption={({ option: { value } }) => (
        <Group justify="space-between" wrap="nowrap" w="100%">
          {value}
          <Text span size="xs" c="dimmed" aria-hidden>
            {offsetInWords(offsets.get(value) ?? 0)}
          </Text>
        </Group>
      )}
      {...input}
    />
  );
}
