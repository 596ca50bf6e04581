import { Anchor, Button, Checkbox, Divider, Group, Modal, Stack, Text } from '@mantine/core';
import { ProblemError } from '@morrow/client';
import { useState, type ReactNode } from 'react';
import { useAct } from '../../api/acting.js';
import { useApi } from '../../api/reading.js';
import { Failure } from '../../components/failure.js';
import { Loading } from '../../components/loaded.js';
import { href } from '../../components/router.js';
import { Notes, StatusBadge } from '../../components/status.js';
import { Timeline } from '../../runs/timeline.js';
import type { Step } from '../draft/outline.js';
import { stepSentence } from '../draft/sentence.js';
import { useEditor } from '../editor.context.js';
import { SampleForm } from './sample-form.js';

const POLL_MS = 500;

function TestRun({ id }: { id: string }): ReactNode {
  const [hasEnded, setEnded] = useState(false);
  const { data: run, error } = useApi(
    'GET /v1/runs/{id}',
    { params: { id } },
    { everyMs: hasEnded ? undefined : POLL_MS },
  );
  if (run?.endedAt && !hasEnded) setEnded(true);
  // The run reaches the log a moment after it is accepted.
  if (error && !(error instanceof ProblemError && error.status === 404)) return <Failure error={error} />;
  if (!run) return <Loading />;
  return (
    <Stack gap="sm" role="region" aria-label="Result of the test">
      <Group justify="space-between">
        <StatusBadge status={run.status} />
        <Anchor href={href(['runs', id])} target="_blank">
          Open this run
        </Anchor>
      </Group>
      <Notes notes={run.notes} />
      <Timeline run={run} />
    </Stack>
  );
}

/** Tests the draft as it stands, saved or not: one step of it, or the whole. */
export function TestDialog({ step, onClose }: { step?: Step; onClose: () => void }): ReactNode {
  const { name, draft, sample } = useEditor();
  const [send, setSend] = useState(false);
  const event = { subject: sample.subject || undefined, data: sample.data };
  const test = useAct(
    (client) =>
      client.request('POST /v1/workflows/{name}/test', {
        params: { name },
        body: { document: draft.source, step: step?.id, event, send },
      }),
    { inline: true },
  );
  const [opener] = useState(document.activeElement as HTMLElement | null);

  function close(): void {
    onClose();
    opener?.focus({ preventScroll: true });
  }

  return (
    <Modal opened onClose={close} size={720} title={`Test ${step?.id ?? name}`}>
      <Stack>
        <Text c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {step && `${stepSentence(step)}. `}A test runs the draft without waiting, and reads the subject's stored
          attributes.
        </Text>
        <SampleForm />
        <Group justify="space-between">
          <Checkbox label="Really send the actions" checked={send} onChange={({ target }) => setSend(target.checked)} />
          <Button
            data-autofocus
            color={send ? 'orange' : undefined}
            loading={test.isPending}
            onClick={() => test.mutate()}
          >
            {send ? 'Run and send' : 'Run test'}
          </Button>
        </Group>
        <Failure title="The test could not start" error={test.error} />
        {test.data && (
          <>
            <Divider />
            <TestRun key={test.data.run} id={test.data.run} />
          </>
        )}
      </Stack>
    </Modal>
  );
}
