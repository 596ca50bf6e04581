import { Button, Group, Text } from '@mantine/core';
import { type Morrow, ProblemError, type SigningSecret } from '@morrow/client';
import { type ReactNode, useState } from 'react';
import { useApi } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import type { Plan } from '../components/confirm.js';
import { DataText } from '../components/data-text.js';
import { formatInstant } from '../components/format.js';
import { Loaded } from '../components/loaded.js';
import { Section } from '../components/page.js';

async function planRotation(client: Morrow): Promise<Plan<SigningSecret>> {
  const { answer, etag } = await client.tagged('GET /v1/workspace/signing-secret');
  const until = answer.previousSignsUntil;
  return {
    reach: until && (
      <Text fw={600}>
        The secret before this one still signs, until {formatInstant(until)}. Rotating again stops it at once.
      </Text>
    ),
    act: (client) =>
      client.request('POST /v1/workspace/signing-secret/rotate', { body: {}, ifMatch: etag }).catch((error: Error) => {
        const isStale = error instanceof ProblemError && error.status === 412;
        throw isStale
          ? new Error('It has been rotated since this question was asked, and is not rotated again.')
          : error;
      }),
  };
}

export function SigningSection(): ReactNode {
  const [shown, show] = useState(false);
  const result = useApi('GET /v1/workspace/signing-secret', {}, { enabled: shown });
  const controls = (
    <Group gap={6}>
      <Button variant="default" size="xs" onClick={() => show(!shown)}>
        {shown ? 'Hide' : 'Reveal'}
      </Button>
      <ActButton
        needs="admin"
        ask={{
          title: 'Rotate the signing secret?',
          body: 'Webhooks are signed with both secrets for 24 hours. After that, receivers need the new one.',
          label: 'Rotate',
          danger: true,
        }}
        plan={planRotation}
        done="There is a new signing secret."
      >
        Rotate
      </ActButton>
    </Group>
  );
  return (
    <Section
      title="Signing secret"
      description="With it, receivers verify that a webhook came from this workspace."
      actions={controls}
    >
      {shown ? (
        <Loaded result={result}>
          {({ secret, previousSignsUntil: until }) => (
            <>
              <DataText label="Signing secret" value={secret} />
              {until && (
                <Text c="dimmed" mt="xs">
                  The previous one signs too until {formatInstant(until)}.
                </Text>
              )}
            </>
          )}
        </Loaded>
      ) : (
        <div className="data-text">whsec_••••••••••••••••</div>
      )}
    </Section>
  );
}
