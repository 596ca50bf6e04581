import { Anchor, Button, Group, Select, Stack, Text, Title } from '@mantine/core';
import type { LoggedEvent } from '@morrow/client';
import { type ReactNode, useState } from 'react';
import { href, navigate } from '../api/address.js';
import { useAll } from '../api/reading.js';
import { DataText, Facts } from '../components/data-text.js';
import { useDialog } from '../components/dialog.js';
import { Failure } from '../components/failure.js';
import { formatInstant } from '../components/format.js';
import { SubjectLink } from '../components/links.js';
import { giveSample } from '../editor/trials/sample.js';
import { Effects } from './effects.js';

function AsSample({ logged: { event, effects } }: { logged: LoggedEvent }): ReactNode {
  const { data: workflows = [], error } = useAll('GET /v1/workflows');
  const names = workflows.map(({ name }) => name);
  const [chosen, choose] = useState<string | null>(null);
  const close = useDialog();
  const reached = [...effects.filter(({ code }) => code === 'started'), ...effects].map(({ workflow }) => workflow);
  const workflow = chosen ?? reached.find((name) => name && names.includes(name)) ?? null;
  function open(name: string): void {
    giveSample(name, event);
    close();
    navigate(href(['workflows', name]));
  }
  return (
    <>
      <Failure error={error} />
      <Group align="flex-end" gap="xs">
        <Select
          label="Try it in the editor of"
          placeholder="Choose a workflow"
          flex="1 1 12rem"
          data={names}
          value={workflow}
          onChange={choose}
          limit={100}
          searchable
        />
        <Button disabled={!workflow} onClick={() => workflow && open(workflow)}>
          Use as the sample
        </Button>
      </Group>
    </>
  );
}

export function EventDetails({ logged }: { logged: LoggedEvent }): ReactNode {
  const { event, acceptedAt, effects } = logged;
  const { id, source, subject, time, data, extensions } = event;
  return (
    <Stack>
      <Facts
        of={{
          Id: id,
          Source: source,
          Subject: subject && <SubjectLink id={subject} />,
          Accepted: formatInstant(acceptedAt),
          Happened: Math.abs(Date.parse(time) - Date.parse(acceptedAt)) >= 1000 && formatInstant(time),
        }}
      />
      <Title order={3}>What it did</Title>
      <Effects effects={effects} />
      {effects.some(({ code, more }) => code === 'started' && more) && (
        <Anchor href={href(['runs'], { event: id })}>All the runs that it started</Anchor>
      )}
      <Title order={3}>Data</Title>
      {data === undefined ? <Text c="dimmed">It was not kept.</Text> : <DataText label="Event data" value={data} />}
      {extensions && <DataText label="Event extensions" value={extensions} />}
      {data !== undefined && <AsSample logged={logged} />}
    </Stack>
  );
}
