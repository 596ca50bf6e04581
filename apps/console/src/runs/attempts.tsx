import { SimpleGrid, Stack, Text } from '@mantine/core';
import { stringifyJson, type Attempt, type AttemptAnswer, type AttemptRequest } from '@morrow/client';
import { useState, type ReactNode } from 'react';
import { DataText } from '../components/data-text.js';
import { formatDuration, formatInstant } from '../components/format.js';

const shown = (value: string | { secret: string }): string =>
  typeof value === 'string' ? value : `‹secret ${value.secret}›`;

/** A first line, headers and a body, as on the wire. */
function message(first: string, headers: Record<string, string | { secret: string }>, body: unknown): string {
  const head = [first, ...Object.entries(headers).map(([name, value]) => `${name}: ${shown(value)}`)].join('\n');
  return body === undefined || body === ''
    ? head
    : `${head}\n\n${typeof body === 'string' ? body : stringifyJson(body, 2)}`;
}

function requestOf(request: AttemptRequest): unknown {
  if (request.kind === 'http') {
    const { method, url, headers, auth, body } = request;
    return message(`${method} ${shown(url)}`, { ...headers, ...(auth && { authorization: auth }) }, body);
  }
  return request.kind === 'log' ? request.text : { ...request, kind: undefined };
}

function answerOf(answer: AttemptAnswer): [summary: string, detail?: unknown] {
  switch (answer.kind) {
    case 'answered': {
      const first = `${answer.status}${answer.cut ? ' (only the start of the body is kept)' : ''}`;
      return [`Answered ${answer.status}`, message(first, answer.headers, answer.body)];
    }
    case 'error':
      return [`Failed: ${answer.code}`, answer.message];
    case 'withheld':
      return [`Never began: ${answer.code}`];
    case 'rendered':
      return ['Rendered, and not sent'];
    case 'done':
      return ['Done', answer.output];
  }
}

function Part({ label, value }: { label: string; value: unknown }): ReactNode {
  return (
    <Stack gap={4} miw={0}>
      <Text size="xs" fw={600} c="dimmed">
        {label}
      </Text>
      <DataText label={label} value={value} />
    </Stack>
  );
}

export function AttemptDetails({ attempt }: { attempt: Attempt }): ReactNode {
  const { number, beganAt, endedAt, request, answer, webhookId } = attempt;
  const [open, setOpen] = useState(false);
  const [summary, detail] = answerOf(answer);
  return (
    <details className="attempt" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        Attempt {number} · {summary}{' '}
        <Text span size="xs" c="dimmed">
          · {formatDuration(Date.parse(endedAt) - Date.parse(beganAt))}
        </Text>
      </summary>
      {open && (
        <Stack gap="xs" my="xs">
          <SimpleGrid cols={{ base: 1, md: detail ? 2 : 1 }} spacing="xs">
            <Part label="Request" value={requestOf(request)} />
            {!!detail && <Part label="Answer" value={detail} />}
          </SimpleGrid>
          <Text size="xs" c="dimmed">
            Began {formatInstant(beganAt)}
            {request.kind === 'http' && ` · webhook-id ${webhookId}`}
          </Text>
        </Stack>
      )}
    </details>
  );
}
