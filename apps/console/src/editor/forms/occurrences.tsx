import { Badge, Group, Loader, Stack, Text } from '@mantine/core';
import type { Occurrences, OccurrencesRequest } from '@morrow/client';
import type { ReactNode } from 'react';
import { Relative } from '../../components/instant.js';
import { useZone } from '../../components/use-zone.js';
import { hasTokens } from '../draft/value.js';
import { useEditor } from '../editor.context.js';
import { type Preview, usePreview } from '../use-preview.js';
import { dayIn } from './month.js';
import { TickCalendar } from './tick-calendar.js';
import { refusalOf } from './wait-preview.js';

function useRequest(schedule: unknown): OccurrencesRequest {
  const { timezone, dateOrder } = useEditor().settings;
  return { schedule, workspace: { timezone, dateOrder } } as OccurrencesRequest;
}

export function useOccurrences(schedule: unknown): Preview<Occurrences> {
  const body = { ...useRequest(schedule), count: 5 };
  return usePreview('POST /v1/time/occurrences', schedule === undefined || hasTokens(schedule) ? undefined : { body });
}

/** `problem` is the check's, if it has one. */
export function NextOccurrences({ schedule, problem }: { schedule: unknown; problem?: string }): ReactNode {
  const request = useRequest(schedule);
  const { data, error } = useOccurrences(schedule);
  const zone = useZone(data?.timezone);
  const refusal = error ? refusalOf(error) : problem;
  const shown = refusal ? undefined : data;
  const [first] = shown?.occurrences ?? [];
  return (
    <div className="inset" data-refused={refusal ? true : undefined}>
      <Stack gap={4} role="status" aria-label="Next occurrences">
        <Text size="xs" fw={600} c={refusal ? 'var(--mantine-color-error)' : 'dimmed'}>
          {refusal ? 'Refused' : 'Next occurrences'}
        </Text>
        {refusal ? (
          <Text>{refusal}</Text>
        ) : shown ? (
          <Text fw={600}>{shown.description}</Text>
        ) : hasTokens(schedule) ? (
          <Text>Each run fills the tokens for itself. Preview plays the rounds of the sample.</Text>
        ) : (
          <Loader size="xs" type="dots" />
        )}
        {shown && !first && <Text>All its ticks have passed.</Text>}
        {shown?.occurrences.map(({ at, clockChange, movedFrom }) => (
          <Group key={at} justify="space-between" gap={4} fz="xs">
            <span>{zone.format(at)}</span>
            {clockChange && <Badge color="orange">{clockChange}</Badge>}
            {movedFrom && (
              <Badge color="orange" title={`From ${movedFrom}`}>
                moved
              </Badge>
            )}
            {!clockChange && !movedFrom && (
              <Text span size="xs" c="dimmed">
                <Relative at={at} />
              </Text>
            )}
          </Group>
        ))}
        {shown?.dropped.map(({ at, message }) => (
          <Text key={at} size="xs" c="dimmed">
            {message}
          </Text>
        ))}
      </Stack>
      {first && <TickCalendar request={request} firstDay={dayIn(first.local)} />}
    </div>
  );
}
