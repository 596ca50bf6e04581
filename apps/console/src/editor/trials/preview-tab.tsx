import { Stack, Text, Title } from '@mantine/core';
import { CircleAlert, Filter } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Empty } from '../../components/empty.js';
import { Failure } from '../../components/failure.js';
import { counted } from '../../components/format.js';
import { Loading } from '../../components/loaded.js';
import { mappingOf, valueAt } from '../draft/value.js';
import { useEditor } from '../editor.context.js';
import { useOccurrences } from '../forms/occurrences.js';
import { usePreview } from '../use-preview.js';
import { SampleForm } from './sample-form.js';
import { scenarioOf } from './scenario.js';
import { SimulatedRun } from './simulated-run.js';

const MOST_RUNS = 5;

function Outcome(): ReactNode {
  const { draft, saved, settings, sample, problems } = useEditor();
  const [start] = useState(() => Math.floor(Date.now() / 1000) * 1000);
  const schedule = valueAt(draft.value, ['trigger', 'schedule']);
  const ticks = useOccurrences(schedule);
  const tick = ticks.data?.occurrences[0]?.at;
  const disabledSteps = saved?.disabledSteps;
  const rehearsal = { workflow: mappingOf(draft.value), sample, settings, disabledSteps, tick };
  const body = scenarioOf({ ...rehearsal, start: tick ? Date.parse(tick) - 1000 : start });
  const { data, error } = usePreview(
    'POST /v1/simulations',
    draft.fault || (schedule !== undefined && !tick) ? undefined : { body },
  );

  if (draft.fault || ((error ?? ticks.error) && problems.length > 0)) {
    return (
      <Empty icon={CircleAlert} title="The draft has problems">
        Mend them, and its timeline shows here.
      </Empty>
    );
  }
  if (error ?? ticks.error) return <Failure title="This could not be simulated" error={error ?? ticks.error} />;
  if (ticks.data && !tick) {
    return (
      <Empty icon={Filter} title="The schedule has no tick left">
        All its ticks have passed, so it starts no run.
      </Empty>
    );
  }
  if (!data) return <Loading />;
  if (data.runs.length === 0) {
    return (
      <Empty icon={Filter} title="The sample starts no run">
        It does not meet the trigger's condition. Change the sample to see a timeline.
      </Empty>
    );
  }
  return (
    <Stack gap="xl">
      {data.runs.slice(0, MOST_RUNS).map((run) => (
        <SimulatedRun key={run.id} played={run} actions={data.actions.filter((action) => action.run === run.id)} />
      ))}
      {data.runs.length > MOST_RUNS && <Text c="dimmed">And {counted(data.runs.length - MOST_RUNS, 'more run')}.</Text>}
    </Stack>
  );
}

export function PreviewTab(): ReactNode {
  return (
    <div className="editor-sided">
      <Stack gap="sm">
        <div>
          <Title order={2}>Sample</Title>
          <Text size="xs" c="dimmed">
            The draft is played on a virtual clock, and a request with no answer here is taken to succeed. Nothing is
            sent or stored.
          </Text>
        </div>
        <SampleForm withAttributes />
      </Stack>
      <section aria-label="Simulated timeline" tabIndex={0}>
        <Outcome />
      </section>
    </div>
  );
}
