import { Alert, Anchor, Group, Loader, Stack, Text } from '@mantine/core';
import type { Erasure, ErasurePreview, Morrow } from '@morrow/client';
import { Check, Eraser } from 'lucide-react';
import type { ReactNode } from 'react';
import { LIVE_MS, useOptional } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import type { Plan } from '../components/confirm.js';
import { Failure } from '../components/failure.js';
import { counted, formatInstant } from '../components/format.js';
import { RunLink, shortId } from '../components/links.js';

async function planErasure(client: Morrow, id: string): Promise<Plan<Erasure>> {
  const erase = (by: Morrow, dryRun: boolean): Promise<unknown> =>
    by.request('DELETE /v1/subjects/{id}', { params: { id }, query: { erase: 'true', dryRun: String(dryRun) } });
  const { count } = (await erase(client, true)) as ErasurePreview;
  return {
    reach: `“${id}” has ${counted(count, 'run')}, ended or not.`,
    act: (by) => erase(by, false) as Promise<Erasure>,
  };
}

export function EraseButton({ id }: { id: string }): ReactNode {
  return (
    <ActButton
      needs="admin"
      size="sm"
      icon={Eraser}
      ask={{
        title: 'Erase this subject?',
        body: 'Its runs are cancelled, and all that has come for it when you confirm is removed: attributes, runs, events and dead letters. Whatever comes later is kept, so stop its source first. This cannot be undone.',
        label: 'Erase for good',
        danger: true,
      }}
      plan={(client) => planErasure(client, id)}
      done={({ status }) => (status === 'done' ? 'The subject is erased.' : 'The erasure has begun.')}
    >
      Erase
    </ActButton>
  );
}

function Kept({ kept: { runs, deadLetters } }: Pick<Erasure, 'kept'>): ReactNode {
  return (
    <>
      {runs.length > 0 && (
        <>
          <Text>Runs of others that its events started or woke were kept, and may hold its data:</Text>
          <Group gap="0 12px">
            {runs.map((run) => (
              <RunLink key={run} id={run}>
                {shortId(run)}
              </RunLink>
            ))}
          </Group>
        </>
      )}
      {deadLetters.length > 0 && (
        <Text>
          <Anchor href="#/dead-letters" underline="always">
            Dead letters
          </Anchor>{' '}
          that mention its id were kept, since they may be about another: {deadLetters.join(', ')}
        </Text>
      )}
    </>
  );
}

/** Shows nothing for a subject that has never been erased. */
export function ErasureProgress({ id }: { id: string }): ReactNode {
  const { data, error, refetch } = useOptional('GET /v1/subjects/{id}/erasure', { params: { id } }, (erasure) =>
    erasure?.status === 'erasing' ? 500 : LIVE_MS,
  );
  const isErasing = data?.status === 'erasing';
  const failure = <Failure title="Its erasure could not be read" error={error} retry={refetch} />;
  if (!data) return failure;
  const { runs, events, deadLetters } = data.removed;
  const removed = [counted(runs, 'run'), counted(events, 'event'), counted(deadLetters, 'dead letter')];
  return (
    <Alert
      role="status"
      color={isErasing ? 'blue' : 'green'}
      title={isErasing ? 'Erasing' : 'Erased'}
      icon={isErasing ? <Loader size={16} /> : <Check size={16} />}
    >
      <Stack gap={4}>
        <Text>
          All that came for it until {formatInstant(data.through)}. Removed{isErasing && ' so far'}:{' '}
          {new Intl.ListFormat('en').format(removed)}.
        </Text>
        <Kept kept={data.kept} />
        {failure}
      </Stack>
    </Alert>
  );
}
