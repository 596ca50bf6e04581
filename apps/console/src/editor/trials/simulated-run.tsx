import './simulated-run.css';
import { Group, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import type { Simulation } from '@morrow/client';
import { COLLECT_STEP } from '@morrow/workflow/language';
import type { ReactNode } from 'react';
import { DataText } from '../../components/data-text.js';
import { counted, formatDistance } from '../../components/format.js';
import { Explanation } from '../../components/instant.js';
import { Notes, StatusBadge } from '../../components/status.js';
import { useZone } from '../../components/use-zone.js';
import { lineOf } from '../draft/outline.js';
import { useEditor } from '../editor.context.js';
import { KINDS } from '../step-kinds.js';
import { asPlayed, MOST_ROUNDS } from './rounds.js';

type Run = Simulation['runs'][number];

const MOST_ROWS = 300;

/** The steps of a simulated run in the order of time, which for a `later` block is not that of the workflow. */
export function SimulatedRun({ played, actions }: { played: Run; actions: Simulation['actions'] }): ReactNode {
  const run = asPlayed(played);
  const { draft, settings } = useEditor();
  const zone = useZone(settings.timezone);
  const startedAt = Date.parse(run.startedAt);
  const rows = run.steps.slice(0, MOST_ROWS).map((step) => {
    const action = actions.find((other) => other.step === step.id && other.index === step.index);
    const inner = run.steps.find(({ parent }) => parent === step.id);
    // A block is shown where it begins, ahead of its steps.
    const at = action?.at ?? (inner ? (step.startedAt ?? step.endedAt) : step.endedAt);
    return { step, action, at: at === undefined ? undefined : Date.parse(at) };
  });
  const placed = rows.map((row, index) => ({
    ...row,
    at: row.at ?? rows.slice(index).find(({ at }) => at)?.at ?? Infinity,
  }));
  const instants = [...new Set(placed.map(({ at }) => at))].sort((a, b) => a - b);

  return (
    <Stack gap="md">
      <Group justify="space-between">
        <Title order={2}>A run that starts {zone.format(startedAt)}</Title>
        <StatusBadge status={run.status} />
      </Group>
      <Notes notes={run.notes} />
      {run.isCut && <Text>The preview ends after {MOST_ROUNDS} rounds. A real run goes on.</Text>}
      <ol className="moments">
        {instants.map((instant) => (
          <li key={instant}>
            <Text fw={600}>
              {instant === Infinity
                ? 'Still waiting'
                : instant === startedAt
                  ? 'At once'
                  : `${formatDistance(instant - startedAt).replace('in ', '')} later`}{' '}
              <Text span c="dimmed" fw={400}>
                {instant !== Infinity && `· ${zone.format(instant)}`}
              </Text>
            </Text>
            {placed.map(({ step, action, at }, index) => {
              const written = draft.steps.find(({ id }) => id === step.id);
              const { icon: Icon, color } = KINDS[written?.kind ?? 'waitFor'];
              const around = lineOf(written?.parent).find(({ kind }) => kind === 'loop' || kind === 'repeat');
              return (
                at === instant && (
                  <Group key={index} className="inset" mt={8} gap="sm" align="flex-start" wrap="nowrap">
                    <ThemeIcon variant="light" color={color} size={24} radius="sm">
                      <Icon size={14} />
                    </ThemeIcon>
                    <Stack gap={2} flex={1} miw={0}>
                      <Text fw={500}>{step.sentence}</Text>
                      <Text size="xs" c="dimmed" fw={600}>
                        {step.id === COLLECT_STEP ? 'Trigger' : step.id}
                        {step.index !== undefined &&
                          ` · ${around?.kind === 'repeat' ? 'round' : 'item'} ${step.index + 1}`}
                      </Text>
                      {step.parent &&
                      placed.some(
                        (other) => other.step.id === step.parent && other.step.dueAt === step.dueAt,
                      ) ? null : (
                        <div>
                          {/* That of a repeat is of its last round. */}
                          <Explanation lines={written?.kind === 'repeat' ? [] : step.explanation} />
                        </div>
                      )}
                      <Notes notes={step.notes} />
                      {action && (
                        <details>
                          <summary className="moment-more">What it does</summary>
                          <DataText label={`Request of ${step.id}`} value={action.request} />
                        </details>
                      )}
                    </Stack>
                    <StatusBadge status={step.status} />
                  </Group>
                )
              );
            })}
          </li>
        ))}
      </ol>
      {run.steps.length > MOST_ROWS && (
        <Text c="dimmed">And {counted(run.steps.length - MOST_ROWS, 'more step')}.</Text>
      )}
    </Stack>
  );
}
