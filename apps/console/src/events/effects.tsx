import { Badge, Group, Stack, Text } from '@mantine/core';
import type { EventEffect } from '@morrow/client';
import type { ReactNode } from 'react';
import { RunLink, shortId, WorkflowLink } from '../components/links.js';

/** What did something has a colour. A code that is not here is shown by its name. */
const LOOKS: Partial<Record<EventEffect['code'], [label: string, color?: string]>> = {
  started: ['Started', 'green'],
  cancelled: ['Cancelled', 'orange'],
  joined: ['Joined', 'green'],
  woke: ['Woke', 'blue'],
  moved: ['Moved', 'blue'],
  failed: ['Failed', 'red'],
  condition_unmet: ['Condition not met'],
  not_live: ['Switched off'],
  overlap: ['Skipped'],
};

function Effect({ effect: { code, workflow, run, detail } }: { effect: EventEffect }): ReactNode {
  const [label, color = 'gray'] = LOOKS[code] ?? [code.replaceAll('_', ' ').replace(/^./, (one) => one.toUpperCase())];
  return (
    <div>
      <Group gap="0 8px">
        <Badge color={color}>{label}</Badge>
        {run ? (
          <RunLink id={run}>{`${workflow ?? 'Run'} · ${shortId(run)}`}</RunLink>
        ) : (
          workflow && <WorkflowLink name={workflow} />
        )}
      </Group>
      {(code !== 'started' || !run) && (
        <Text size="xs" c="dimmed" mt={2} maw={420} style={{ overflowWrap: 'anywhere' }}>
          {detail}
        </Text>
      )}
    </div>
  );
}

/** What an event did, or why it did nothing. */
export function Effects({ effects, most = Infinity }: { effects: readonly EventEffect[]; most?: number }): ReactNode {
  if (effects.length === 0) return <Text c="dimmed">Still being applied</Text>;
  const others = effects.slice(most).reduce((sum, { more }) => sum + (more ?? 1), 0);
  return (
    <Stack gap={6} miw={200}>
      {effects.slice(0, most).map((effect, index) => (
        <Effect key={index} effect={effect} />
      ))}
      {others > 0 && (
        <Text size="xs" c="dimmed">
          And {others.toLocaleString()} more, under View
        </Text>
      )}
    </Stack>
  );
}
