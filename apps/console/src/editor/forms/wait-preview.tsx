import { Anchor, Loader, Modal, Stack, Text } from '@mantine/core';
import { ProblemError, stringifyJson } from '@morrow/client';
import { COLLECT_STEP } from '@morrow/workflow/language';
import { type ReactNode, useMemo, useState } from 'react';
import { Explanation, InBothZones } from '../../components/instant.js';
import { Notes } from '../../components/status.js';
import { lineOf, type Step } from '../draft/outline.js';
import { hasTokens, type Mapping, textOf } from '../draft/value.js';
import { useEditor } from '../editor.context.js';
import { SampleForm } from '../trials/sample-form.js';
import { collectProbes, scenarioOf, type WaitKey, waitProbes } from '../trials/scenario.js';
import { usePreview } from '../use-preview.js';
import { waitOutcome, type WaitOutcome } from './wait-outcome.js';

export const refusalOf = (error: Error): string =>
  (error instanceof ProblemError && error.errors[0]?.message) || error.message;

interface Played {
  /** With the least and with the most jitter, of this wait and of those before it. */
  earliest?: WaitOutcome;
  latest?: WaitOutcome;
  error: Error | null;
  hasAnswer: boolean;
}

function usePlayed(step: Step | undefined, workflow: Mapping | undefined, start: number): Played {
  const { saved, settings, sample } = useEditor();
  const disabledSteps = saved?.disabledSteps.filter((id) => !lineOf(step).some((other) => other.id === id));
  const scenario = workflow && scenarioOf({ workflow, sample, settings, start, disabledSteps });
  const isSpread = stringifyJson(workflow).includes('"jitter":');
  const least = usePreview('POST /v1/simulations', scenario && { body: { ...scenario, jitter: 'least' } });
  const most = usePreview(
    'POST /v1/simulations',
    scenario && isSpread ? { body: { ...scenario, jitter: 'most' } } : undefined,
  );
  const id = step?.id ?? COLLECT_STEP;
  const hasAnswer = !!(least.error ?? (least.data && (!isSpread || most.data)));
  const earliest = hasAnswer ? waitOutcome(least.data, id) : undefined;
  return { earliest, latest: waitOutcome(most.data, id) ?? earliest, error: least.error, hasAnswer };
}

/** Plays the draft up to the wait, or if that cannot be done, the wait alone. */
function useOutcome(step: Step | undefined, key: WaitKey, timing: Mapping): Played & { isAlone: boolean } {
  const { draft, sample } = useEditor();
  const written = stringifyJson(timing);
  // The clock is read afresh for each change of the timing, and not for each render, which would ask again.
  const start = useMemo(() => Math.floor(Date.now() / 1000) * 1000, [written]);
  const probes = step
    ? waitProbes(draft.value, step, key, sample.type)
    : collectProbes(draft.value, timing, sample.type);
  const inPlace = usePlayed(step, probes.inPlace, start);
  const isAlone = inPlace.hasAnswer && !inPlace.earliest;
  const alone = usePlayed(step, isAlone ? probes.alone : undefined, start);
  return { ...(isAlone ? alone : inPlace), isAlone };
}

interface WaitPreviewProps {
  /** A collection has none. */
  step?: Step;
  of: WaitKey;
  timing: Mapping;
  /** The check's, if it has one. */
  problem?: string;
}

/** When the wait would end in a run that started now, and why, or why it is refused. */
export function WaitPreview({ step, of, timing, problem }: WaitPreviewProps): ReactNode {
  const { settings } = useEditor();
  const [isSampling, setSampling] = useState(false);
  const { earliest, latest, error, hasAnswer, isAlone } = useOutcome(step, of, timing);
  const refused = [earliest, latest].find((outcome) => outcome?.kind === 'refused');
  const reason = error ? refusalOf(error) : refused?.notes.map(({ message }) => message).join(' ');
  const needsRun = isAlone && !problem && /\b(steps|item|index|events)\b/.test(reason ?? '') && hasTokens(timing);
  const refusal = needsRun ? undefined : (problem ?? reason);
  const zone = textOf(timing.timezone) || settings.timezone;
  const isRange = earliest?.at !== latest?.at;
  const given = of === 'collect' ? 'Unless it closes sooner' : isAlone ? 'Starting now' : 'In a run that starts now';
  const verb = earliest?.kind === 'skipped' ? 'be skipped, though due' : 'end';
  return (
    <Stack
      className="inset"
      gap={4}
      role="status"
      aria-label="Preview of the wait"
      data-refused={refusal ? true : undefined}
    >
      <Text size="xs" fw={600} c={refusal ? 'var(--mantine-color-error)' : 'dimmed'}>
        {refusal ? 'Refused' : `${given}, it would ${verb}${isRange ? ' between' : ''}`}
      </Text>
      {!hasAnswer && !refusal && <Loader size="xs" type="dots" />}
      {refusal && <Text>{refusal}</Text>}
      {needsRun && <Text>That depends on other steps, and the sample does not get this far.</Text>}
      {!refusal && earliest?.at && latest?.at && (
        <>
          <InBothZones at={earliest.at} zone={zone} />
          {isRange && (
            <>
              <Text size="xs" fw={600} c="dimmed">
                and{latest.kind === 'skipped' && ', when it would be skipped,'}
              </Text>
              <InBothZones at={latest.at} zone={zone} />
            </>
          )}
          {latest.isLate && <Text>The run gets here only then, since the steps above it wait longer.</Text>}
          <div>
            <Explanation lines={latest.explanation} />
          </div>
          <Notes
            notes={latest.notes.filter(
              ({ code }) => latest.kind === 'skipped' || (code === 'already_passed' && !latest.isLate),
            )}
          />
          {isAlone && (
            <Text size="xs" c="dimmed">
              This is the wait by itself: the draft has problems, or the sample does not get this far.
            </Text>
          )}
        </>
      )}
      {(hasTokens(timing) || isAlone) && (
        <Anchor component="button" type="button" size="xs" w="fit-content" onClick={() => setSampling(true)}>
          Change the sample
        </Anchor>
      )}
      <Modal opened={isSampling} onClose={() => setSampling(false)} title="Sample">
        <SampleForm withAttributes />
      </Modal>
    </Stack>
  );
}
