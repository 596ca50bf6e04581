import { Badge, Grid, Stack } from '@mantine/core';
import { ProblemError, type RunDetail } from '@morrow/client';
import { SearchX, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate } from '../api/address.js';
import { LIVE_MS, useApi, useCursors } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { DataText, Facts } from '../components/data-text.js';
import { Empty } from '../components/empty.js';
import { When } from '../components/instant.js';
import { shortId, WorkflowLink, SubjectLink } from '../components/links.js';
import { Loaded } from '../components/loaded.js';
import { Page, Section } from '../components/page.js';
import { Notes, StatusBadge } from '../components/status.js';
import { Pager } from '../components/table.js';
import { Timeline } from './timeline.js';

const STEPS_IN_A_PAGE = 200;

function DeleteRun({ run: { id, endedAt } }: { run: RunDetail }): ReactNode {
  return (
    <ActButton
      needs="admin"
      size="sm"
      icon={Trash2}
      ask={{
        title: 'Delete this run?',
        body: `${endedAt ? 'It is' : 'It is cancelled, and'} removed from the log with its event and attempts. This cannot be undone.`,
        label: 'Delete run',
        danger: true,
      }}
      act={(client) => client.request('DELETE /v1/runs/{id}', { params: { id } }).then(() => navigate('#/runs'))}
      done="The run is deleted."
    >
      Delete
    </ActButton>
  );
}

function About({ run }: { run: RunDetail }): ReactNode {
  const { subject, event } = run;
  return (
    <Stack>
      <Section title="Details">
        <Facts
          of={{
            Workflow: <WorkflowLink name={run.workflow} />,
            Version: run.version || undefined,
            Subject: subject && <SubjectLink id={subject} />,
            Zone: run.timezone,
            Started: <When at={run.startedAt} />,
            Ended: run.endedAt && <When at={run.endedAt} />,
            Id: run.id,
          }}
        />
      </Section>
      <Section title="Event">
        <Stack gap="sm">
          <Facts of={{ Type: run.eventType, Source: event?.source, Id: run.eventId }} />
          {event?.data !== undefined && <DataText label="Event data" value={event.data} />}
          {event?.extensions && <DataText label="Event extensions" value={event.extensions} />}
        </Stack>
      </Section>
    </Stack>
  );
}

export function RunPage({ id }: { id: string }): ReactNode {
  const cursors = useCursors();
  const query = { limit: STEPS_IN_A_PAGE, cursor: cursors.cursor };
  const result = useApi('GET /v1/runs/{id}', { params: { id }, query }, { everyMs: LIVE_MS });
  const missing = result.error instanceof ProblemError && result.error.status === 404;
  const run = missing ? undefined : result.data;
  return (
    <Page
      title={`${run?.workflow ?? 'Run'} · ${shortId(id)}`}
      parent={['Runs', '#/runs']}
      badges={
        <>
          {run && <StatusBadge status={run.status} />}
          {run?.test && <Badge color="gray">Test</Badge>}
        </>
      }
      actions={run && <DeleteRun run={run} />}
    >
      {missing ? (
        <Empty icon={SearchX} title="This run is not in the log">
          It was deleted, or is older than the log keeps. If it has only just started, it will appear in a moment.
        </Empty>
      ) : (
        <Loaded result={result}>
          {(run) => (
            <Grid>
              <Grid.Col span={{ base: 12, lg: 8 }}>
                <Section title="Timeline">
                  <Stack>
                    <Notes notes={run.notes} />
                    <Timeline run={run} />
                    <Pager cursors={cursors} next={run.nextSteps} />
                  </Stack>
                </Section>
              </Grid.Col>
              <Grid.Col span={{ base: 12, lg: 4 }}>
                <About run={run} />
              </Grid.Col>
            </Grid>
          )}
        </Loaded>
      )}
    </Page>
  );
}
