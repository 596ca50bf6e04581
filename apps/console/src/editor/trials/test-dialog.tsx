import { Anchor, Button, Checkbox, Divider, Group, Modal, Stack, Text } from '@mantine/core';
import { ProblemError, type WorkflowTest } from '@morrow/client';
import { useState, type ReactNode } from 'react';
import { useAct } from '../../api/acting.js';
import { href } from '../../api/address.js';
import { useApi } from '../../api/reading.js';
import { Failure } from '../../components/failure.js';
import { Loading } from '../../components/loaded.js';
import { Notes, StatusBadge } from '../../components/status.js';
import { Timeline } from '../../runs/timeline.js';
import { flatten, type Step } from '../draft/outline.js';
import { stepSentence } from '../draft/sentence.js';
import { useEditor } from '../editor.context.js';
import { resultsReadBy, sampleItem } from './guess.js';
import { JsonField, SampleForm } from './sample-form.js';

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
  const { name, draft, sample, changeSample } = useEditor();
  const [send, setSend] = useState(false);
  const [openedAt] = useState(Date.now);
  const tested = step ? flatten([step]) : draft.steps;
  const answers = Object.keys(sample.responses).filter(
    (id) => (!step || resultsReadBy(step).includes(id)) && !(send && tested.some((other) => other.id === id)),
  );
  const looped = step && sampleItem(step, sample, openedAt);
  const shown = {
    document: draft.source,
    step: step?.id,
    event: { type: sample.type, subject: sample.subject || undefined, data: sample.data },
    responses: Object.fromEntries(answers.map((id) => [id, sample.responses[id]])),
    item: looped?.item,
    send,
  } as WorkflowTest;
  const test = useAct(
    (client, body: WorkflowTest) => client.request('POST /v1/workflows/{name}/test', { params: { name }, body }),
    { inline: true },
  );
  const [opener] = useState(document.activeElement as HTMLElement | null);

  function close(): void {
    onClose();
    opener?.focus({ preventScroll: true });
  }

  return (
    <Modal opened onClose={close} size={720} title={`Test ${step?.id ?? name}`}>
      {/* The browser submits no form with a field whose text is not its value. */}
      <Stack
        component="form"
        onSubmit={(event) => {
          event.preventDefault();
          test.mutate(shown);
        }}
      >
        <Text c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {step && `${stepSentence(step)}. `}A test runs the draft without waiting, and reads the subject's stored
          attributes.
        </Text>
        <SampleForm answers={answers} />
        {looped && (
          <JsonField
            label={`Item of ${looped.loop}`}
            value={looped.item}
            onChange={(item) => changeSample({ items: { [looped.loop]: item } })}
          />
        )}
        <Group justify="space-between">
          <Checkbox label="Really send the actions" checked={send} onChange={({ target }) => setSend(target.checked)} />
          <Button data-autofocus color={send ? 'orange' : undefined} loading={test.isPending} type="submit">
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
