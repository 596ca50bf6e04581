import { Alert, List, Stack, Text } from '@mantine/core';
import { type FieldError, type Morrow, ProblemError, type Workflow } from '@morrow/client';
import type { ReactNode } from 'react';
import { useApi } from '../../api/reading.js';
import { DifferenceView } from '../../components/difference.js';
import { Failure } from '../../components/failure.js';
import { DialogForm } from '../../components/form-dialog.js';
import { counted } from '../../components/format.js';
import { Loading } from '../../components/loaded.js';
import { BacktestOffer } from './backtest.js';

const MOST_PROBLEMS = 5;

function Findings({ title, color, of }: { title: string; color: string; of: FieldError[] }): ReactNode {
  const messages = [...new Set(of.map(({ message }) => message))];
  if (messages.length === 0) return null;
  return (
    <Alert color={color} title={title}>
      <List size="sm">
        {messages.slice(0, MOST_PROBLEMS).map((message) => (
          <List.Item key={message}>{message}</List.Item>
        ))}
      </List>
    </Alert>
  );
}

function consequences(stored: Workflow | undefined): string {
  const unfinished = stored?.waitingRuns.reduce((sum, { count }) => sum + count, 0) ?? 0;
  const isOff = stored && !stored.enabled && !stored.pruned;
  const starts = isOff ? 'The workflow is off, and stays off.' : 'New runs start on it at once.';
  const stay = unfinished === 1 ? 'stays on its version' : 'stay on their versions';
  return unfinished === 0
    ? starts
    : `${starts} ${counted(unfinished, 'unfinished run')} ${stay}, unless moved under Runs.`;
}

interface PublishFormProps {
  name: string;
  source: string;
  /** The workflow as it was opened, or last saved from here. */
  base?: Workflow;
  /** `over` is the live version whose difference was shown. */
  publish: (client: Morrow, over: number | null) => Promise<Workflow>;
}

export function PublishForm({ name, source, base, publish }: PublishFormProps): ReactNode {
  const reading = useApi('GET /v1/workflows/{name}', { params: { name } });
  const check = useApi('POST /v1/workflows/{name}/check', { params: { name }, body: source });
  const isMissing = reading.error instanceof ProblemError && reading.error.status === 404;
  const stored = isMissing ? undefined : reading.data;
  const error = check.error ?? (isMissing ? null : reading.error);
  const checked = reading.isFetchedAfterMount && !error ? check.data : undefined;
  const live = stored?.published;
  return (
    <DialogForm
      label="Publish"
      disabled={!checked?.valid}
      act={(client) => publish(client, live?.version ?? null)}
      done={({ version, enabled }) => `Published version ${version}.${enabled ? '' : ' The workflow is off.'}`}
    >
      {!checked && (error ? <Failure error={error} /> : <Loading />)}
      {checked && base && !stored && (
        <Alert color="orange" title="Somebody else has deleted this workflow">
          Publishing brings it back, switched on.
        </Alert>
      )}
      {checked && live && live.version !== base?.version && (
        <Alert color="orange" title={`Somebody else has published version ${live.version}`}>
          It is live, and yours would replace it. The difference below is from theirs.
        </Alert>
      )}
      <Findings title="It cannot be published yet" color="red" of={checked?.errors ?? []} />
      {checked?.valid && (
        <>
          {live ? (
            <Stack gap={4}>
              <Text fw={600}>What differs from version {live.version}</Text>
              <DifferenceView
                label="Difference from the live version"
                before={live.document}
                after={checked.document}
              />
            </Stack>
          ) : (
            <Text fw={600}>No version is live yet.</Text>
          )}
          <Text>{consequences(stored)}</Text>
          <Findings title="Its runs may fail" color="yellow" of={checked.warnings} />
          <BacktestOffer source={source} />
        </>
      )}
    </DialogForm>
  );
}
