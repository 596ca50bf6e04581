import { Anchor, Badge, Group, Radio, Stack, Text } from '@mantine/core';
import type { SourceDelivery } from '@morrow/client';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';
import { counted } from '../components/format.js';
import { Relative } from '../components/instant.js';

const OUTCOMES: Record<SourceDelivery['outcome'], [label: string, color: string]> = {
  mapped: ['Mapped', 'green'],
  passed_over: ['Passed over', 'gray'],
  failed: ['Dead letter', 'red'],
  challenge: ['Challenge', 'gray'],
  refused: ['Refused', 'orange'],
};

function Made({
  delivery: { source, outcome, events, count, reason, sample },
}: {
  delivery: SourceDelivery;
}): ReactNode {
  const [first] = events;
  return (
    <Text size="xs" c="dimmed" ml={28}>
      {first && (
        <Anchor
          size="xs"
          underline="always"
          href={href(['events'], { source, id: count === 1 ? first.id : undefined })}
        >
          {count === 1 ? first.type : counted(count, 'event')}
        </Anchor>
      )}{' '}
      {reason} {!sample && outcome !== 'refused' && 'There was no room to keep what it held.'}
    </Text>
  );
}

interface DeliveriesProps {
  deliveries: SourceDelivery[];
  chosen?: string;
  onChoose: (delivery: SourceDelivery) => void;
}

/** One of them can be chosen for the preview. */
export function Deliveries({ deliveries, chosen, onChoose }: DeliveriesProps): ReactNode {
  if (deliveries.length === 0) return <Text c="dimmed">Nothing has come yet.</Text>;
  return (
    <Stack
      role="radiogroup"
      aria-label="Delivery to preview"
      gap="xs"
      mah={260}
      p={4}
      m={-4}
      style={{ overflowY: 'auto' }}
    >
      {deliveries.map((delivery) => {
        const [label, color] = OUTCOMES[delivery.outcome];
        return (
          <div key={delivery.id}>
            <Radio
              size="xs"
              name="delivery"
              checked={delivery.id === chosen}
              disabled={!delivery.sample}
              onChange={() => onChoose(delivery)}
              label={
                <Group component="span" gap="xs" c="var(--mantine-color-text)">
                  <Badge component="span" size="sm" color={color}>
                    {label}
                  </Badge>
                  <Relative at={delivery.at} />
                </Group>
              }
            />
            <Made delivery={delivery} />
          </div>
        );
      })}
    </Stack>
  );
}
