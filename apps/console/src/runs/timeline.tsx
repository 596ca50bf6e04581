import './timeline.css';
import { Box, Group, Paper, Stack, Text, ThemeIcon } from '@mantine/core';
import type { RunDetail, RunStepDetail } from '@morrow/client';
import type { ReactNode } from 'react';
import { formatDuration, formatStep } from '../components/format.js';
import { Explanation, InBothZones, Relative } from '../components/instant.js';
import { Notes, StatusBadge, STATUSES } from '../components/status.js';
import { AttemptDetails } from './attempts.js';
import { ReplayOutcome } from './replay-outcome.js';
import { StepControls } from './step-controls.js';

interface Branch {
  step: RunStepDetail;
  /** Such as ` · item 2 · round 5`. */
  place: string;
  inside: Branch[];
}

/** Steps come in document order, each for all its items. One whose block is on an earlier page stands at the top. */
function treeOf(steps: readonly RunStepDetail[]): Branch[] {
  const top: Branch[] = [];
  const byKey = new Map<string, Branch>();
  for (const step of steps) {
    const { parent, indexes = [], index = 0 } = step;
    const around = (own: number[]): Branch | undefined => byKey.get([parent, ...own].join('.'));
    const [block, loop] = [around(indexes), around(indexes.slice(0, -1))];
    const turn = loop && `${loop.place} · ${loop.step.kind === 'repeat' ? 'round' : 'item'} ${index + 1}`;
    const place = block?.place ?? turn ?? indexes.map((one) => ` · #${one + 1}`).join('');
    const branch: Branch = { step, place, inside: [] };
    ((block ?? loop)?.inside ?? top).push(branch);
    byKey.set(step.key, branch);
  }
  // Item by item and round by round, as they ran.
  for (const { inside } of byKey.values()) inside.sort((a, b) => (a.step.index ?? 0) - (b.step.index ?? 0));
  return top;
}

function Due({ step, run }: { step: RunStepDetail & { dueAt: string }; run: RunDetail }): ReactNode {
  return (
    <Paper bg={step.wait ? 'var(--inset)' : undefined} withBorder={!step.wait} p="sm">
      <Stack gap={4}>
        <InBothZones at={step.dueAt} zone={run.timezone} />
        <div>
          <Explanation lines={step.explanation} />
          {step.latenessMs !== undefined && (
            <Explanation lines={[`The wait ended ${formatDuration(step.latenessMs)} after it was due.`]} />
          )}
        </div>
      </Stack>
    </Paper>
  );
}

function Step({
  branch: { step, place, inside },
  block,
  run,
}: {
  branch: Branch;
  block?: RunStepDetail;
  run: RunDetail;
}): ReactNode {
  const { color, icon: Icon } = STATUSES[step.status];
  const { dueAt } = step;
  // Steps share the time and the notes of a block that holds them back, and the block has already said so.
  const notes = step.notes.filter(({ message }) => !block?.notes.some((note) => note.message === message));
  const ownWait = dueAt !== block?.dueAt;
  return (
    <li aria-label={step.key}>
      <ThemeIcon variant="light" color={color} radius="xl" size={28}>
        <Icon size={14} />
      </ThemeIcon>
      <Stack gap={8}>
        <Group justify="space-between" align="flex-start" gap="xs" pt={3}>
          <div style={{ flex: '1 1 14rem' }}>
            <Text fw={600}>{step.sentence}</Text>
            <Text size="xs" c="dimmed">
              {formatStep(step.id)}
              {place}
              {step.endedAt && (
                <>
                  {' '}
                  · <Relative at={step.endedAt} />
                </>
              )}
            </Text>
          </div>
          <StatusBadge status={step.status} />
        </Group>
        {dueAt && ownWait && <Due step={{ ...step, dueAt }} run={run} />}
        <Notes notes={notes} />
        {step.attempts.map((attempt, index) => (
          <AttemptDetails key={index} attempt={attempt} />
        ))}
        <Group gap={6} className="controls">
          {(ownWait || step.wait !== block?.wait || step.replayable) && <StepControls step={step} run={run} />}
          <ReplayOutcome replayedAs={step.replayedAs} replay={step.replay} />
        </Group>
        {inside.length > 0 && (
          <Box mt={6}>
            <Steps branches={inside} block={step} run={run} />
          </Box>
        )}
      </Stack>
    </li>
  );
}

function Steps({ branches, ...around }: { branches: Branch[]; block?: RunStepDetail; run: RunDetail }): ReactNode {
  return (
    <ol className="timeline">
      {branches.map((branch) => (
        <Step key={branch.step.key} branch={branch} {...around} />
      ))}
    </ol>
  );
}

export function Timeline({ run }: { run: RunDetail }): ReactNode {
  return <Steps branches={treeOf(run.steps)} run={run} />;
}
