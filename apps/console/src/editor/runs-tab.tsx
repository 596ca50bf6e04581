import { Anchor, Badge, Button, Group, Stack, Text, Title } from '@mantine/core';
import { COLLECT_STEP } from '@morrow/workflow/language';
import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';
import { useCan } from '../api/caller.js';
import { LIVE_MS, useApi } from '../api/reading.js';
import { openDialog } from '../components/dialog.js';
import { Empty } from '../components/empty.js';
import { counted } from '../components/format.js';
import { Relative } from '../components/instant.js';
import { RunLink, shortId } from '../components/links.js';
import { Loaded } from '../components/loaded.js';
import { EndPauseButton } from '../pauses/end-pause.js';
import { PauseButton } from '../pauses/pause.form.js';
import { MoveForm, ResumeForm } from '../workflows/repair.forms.js';
import { useEditor } from './editor.context.js';
import { useOwnPauses, useWaits } from './live.js';

const MOST_FAILED = 5;

function Part({
  title,
  hint,
  action,
  children,
}: Record<'title' | 'hint', string> & { action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Stack component="section" aria-label={title} gap="xs">
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <div>
          <Title order={2}>{title}</Title>
          <Text size="xs" c="dimmed">
            {hint}
          </Text>
        </div>
        {action}
      </Group>
      <div className="editor-rows">{children}</div>
    </Stack>
  );
}

const None = ({ children }: { children: string }): ReactNode => <Text c="dimmed">{children}</Text>;

interface Published {
  name: string;
  newest: number;
}

function ByVersion({ name, newest }: Published): ReactNode {
  const { canEdit } = useEditor();
  const versions =
    useApi('GET /v1/workflows/{name}', { params: { name } }, { everyMs: LIVE_MS }).data?.waitingRuns ?? [];
  return (
    <Part title="Unfinished runs" hint="A run stays on its version until it is moved.">
      {versions.length === 0 && <None>No run is unfinished.</None>}
      {versions.map(({ version, count }) => (
        <div key={version}>
          <Text span fw={500}>
            Version {version} {version === newest && <Badge color="green">Newest</Badge>}
          </Text>
          <span>{counted(count, 'run')}</span>
          {canEdit && (
            <Button
              variant="default"
              size="xs"
              aria-label={`Move the runs of version ${version}`}
              onClick={() =>
                openDialog(
                  `Move the runs of version ${version}?`,
                  <MoveForm {...{ name, newest }} from={version} />,
                  'lg',
                )
              }
            >
              Move
            </Button>
          )}
        </div>
      ))}
    </Part>
  );
}

function ByStep({ name }: { name: string }): ReactNode {
  const { draft } = useEditor();
  const steps = useWaits()?.steps ?? [];
  return (
    <Part title="Waits" hint="At each step, in all versions.">
      {steps.length === 0 && <None>Nothing is waiting.</None>}
      {steps.map(({ step, count }) => (
        <div key={step}>
          <Text span fw={500}>
            {step === COLLECT_STEP ? 'Collecting events' : step}{' '}
            {step !== COLLECT_STEP && !draft.steps.some(({ id }) => id === step) && (
              <Badge color="gray">Not in the draft</Badge>
            )}
          </Text>
          <Anchor href={href(['waits'], { workflow: name, step })}>{count.toLocaleString()} waiting</Anchor>
        </div>
      ))}
    </Part>
  );
}

function Failed({ name, newest }: Published): ReactNode {
  const filter = { workflow: name, status: 'completed_with_errors' } as const;
  const runs = useApi('GET /v1/runs', { query: { ...filter, limit: MOST_FAILED } }, { everyMs: LIVE_MS });
  const resume = useCan('operator') && !!runs.data?.items.length && (
    <Button
      variant="default"
      size="xs"
      flex="none"
      onClick={() => openDialog('Resume the runs with errors?', <ResumeForm {...{ name, newest }} />, 'lg')}
    >
      Resume
    </Button>
  );
  return (
    <Part title="Runs with errors" hint="A resumed run goes on from the steps that failed." action={resume}>
      <Loaded result={runs}>
        {({ items, next }) => (
          <>
            {items.length === 0 && <None>No run has ended with errors.</None>}
            {items.map(({ id, subject, startedAt, test }) => (
              <div key={id}>
                <span>
                  <RunLink id={id}>{subject ?? shortId(id)}</RunLink> {test && <Badge color="gray">Test</Badge>}
                </span>
                <Relative at={startedAt} />
              </div>
            ))}
            {next && (
              <div>
                <Anchor href={href(['runs'], filter)}>See all of them</Anchor>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Part>
  );
}

function Pauses({ name }: { name: string }): ReactNode {
  const pauses = useOwnPauses();
  return (
    <Part
      title="Pauses"
      hint="A pause holds the actions of the workflow or of one step, and loses none."
      action={<PauseButton size="xs" flex="none" scope={{ workflow: name }} />}
    >
      {pauses.length === 0 && <None>It has no pause of its own.</None>}
      {pauses.map((pause) => (
        <div key={pause.id}>
          <Text span fw={500}>
            {pause.step ?? 'The whole workflow'} {pause.status === 'releasing' && <Badge color="blue">Releasing</Badge>}
          </Text>
          <Anchor href={href(['waits'], { pause: pause.id })}>{pause.held.toLocaleString()} held</Anchor>
          <EndPauseButton pause={pause} />
        </div>
      ))}
    </Part>
  );
}

/** What the published versions are doing, and what can be done about it. None of it touches the draft. */
export function RunsTab(): ReactNode {
  const { name, saved } = useEditor();
  if (!saved?.version) {
    return (
      <Empty icon={ListChecks} title="Nothing is published yet">
        Once it is, its runs can be moved, resumed and paused here.
      </Empty>
    );
  }
  return (
    <div className="editor-runs">
      <ByVersion name={name} newest={saved.version} />
      <ByStep name={name} />
      <Failed name={name} newest={saved.version} />
      <Pauses name={name} />
    </div>
  );
}
