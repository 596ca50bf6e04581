import { Group, Paper, Stack, Text } from '@mantine/core';
import type { LiveSchedule } from '@morrow/client';
import { CalendarClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { Facts } from '../components/data-text.js';
import { Empty } from '../components/empty.js';
import { formatDuration, formatInstant } from '../components/format.js';
import { InBothZones, Relative } from '../components/instant.js';
import { WorkflowLink } from '../components/links.js';
import { Loaded } from '../components/loaded.js';
import { Page, Section } from '../components/page.js';
import { Pager } from '../components/table.js';

const OVERLAPS = {
  allow: 'A tick starts a run even if the last one is unfinished',
  skip: 'A tick is dropped while the last run is unfinished',
  replace: 'A tick cancels the last run if it is unfinished',
};
const REASONS = { missed: 'missed', overlap: 'the last run was unfinished', cancelled: 'cancelled' };

function Controls({ schedule: { workflow, nextAt } }: { schedule: LiveSchedule }): ReactNode {
  const params = { workflow };
  return (
    <Group gap={6}>
      <ActButton
        needs="operator"
        ask={{
          title: `Run ${workflow} now?`,
          body: 'This starts an extra run. The next tick stays as it is.',
          label: 'Run now',
        }}
        act={(client) => client.request('POST /v1/schedules/{workflow}/run-now', { params })}
        done="An extra run was asked for."
      >
        Run now
      </ActButton>
      {nextAt && (
        <ActButton
          needs="operator"
          ask={{
            title: `Cancel the next tick of ${workflow}?`,
            body: `No run starts on ${formatInstant(nextAt)}. The ticks after it stay. This cannot be undone.`,
            label: 'Cancel the tick',
            danger: true,
          }}
          act={(client) => client.request('POST /v1/schedules/{workflow}/cancel', { params, query: { at: nextAt } })}
          done="The tick is cancelled."
        >
          Cancel next tick
        </ActButton>
      )}
    </Group>
  );
}

function Schedule({ schedule }: { schedule: LiveSchedule }): ReactNode {
  const { workflow, description, timezone, nextAt, lastAt, missed, graceMs, overlap, dropped } = schedule;
  const drops = dropped.map(({ at, reason, until }, index) => (
    <Text key={index}>
      {formatInstant(at)}
      {until && `, and all before ${formatInstant(until)}`}: {REASONS[reason]}
    </Text>
  ));
  return (
    <Section title={workflow} description={description} actions={<Controls schedule={schedule} />}>
      <Facts
        of={{
          'Next tick': nextAt ? <InBothZones at={nextAt} zone={timezone} /> : 'None is left',
          'Last run': lastAt ? <Relative at={lastAt} /> : 'None yet',
          Workflow: <WorkflowLink name={workflow} />,
          Zone: timezone,
          'Missed ticks':
            missed === 'latest'
              ? 'The latest one runs, however late'
              : `Dropped when over ${formatDuration(graceMs)} late`,
          Overlap: OVERLAPS[overlap],
          'Dropped ticks': drops.length > 0 ? drops : 'None',
        }}
      />
    </Section>
  );
}

export function SchedulesPage(): ReactNode {
  const { result, cursors } = usePages('GET /v1/schedules', {});
  return (
    <Page title="Schedules" description="The workflows that start by the clock and are on.">
      <Loaded result={result}>
        {({ items, next }) => (
          <Stack>
            {items.map((schedule) => (
              <Schedule key={schedule.workflow} schedule={schedule} />
            ))}
            {items.length === 0 && (
              <Paper withBorder>
                <Empty icon={CalendarClock} title="No schedule is on">
                  Publish a workflow whose trigger is a schedule, and its next tick shows here.
                </Empty>
              </Paper>
            )}
            <Pager cursors={cursors} next={next} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}
