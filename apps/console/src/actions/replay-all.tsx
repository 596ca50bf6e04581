import { Text } from '@mantine/core';
import type { HeldReplay, Morrow } from '@morrow/client';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActButton } from '../components/act-button.js';
import type { Plan } from '../components/confirm.js';
import { describeFilter, type LogFilter } from '../components/filters.js';
import { counted } from '../components/format.js';
import { RunLink, shortId } from '../components/links.js';
import { type Left, LeftList, type Report } from '../components/report.js';

const HELD_AS: Record<string, string> = {
  cancelled_by_event: 'Cancelled by an event',
  replaced: 'Replaced by a newer run',
  subject_deleted: 'Of a deleted subject',
  workflow_deleted: 'Of a deleted workflow',
  run_deleted: 'Its first run has left the log',
  not_live: 'Switched off',
  expired: 'Past its Not after',
};

function leftOf({ action, code, message }: HeldReplay): Left {
  const [run = '', step] = action.split('.');
  return { what: <RunLink id={run}>{`“${step}” in run ${shortId(run)}`}</RunLink>, why: HELD_AS[code] ?? message };
}

async function planReplay(client: Morrow, filter: LogFilter): Promise<Plan<Report>> {
  const { from, to, ...parts } = filter;
  const inWords = describeFilter(parts, { 'a start from': from, 'a start before': to });
  const { replayed, held, asOf } = await client.replayAll({ ...filter, all: true, dryRun: true });
  async function act(client: Morrow): Promise<Report> {
    const done = await client.replayAll({ ...filter, all: true, asOf });
    return { text: `Sending ${counted(done.replayed, 'action')} again.`, left: done.held.map(leftOf) };
  }
  const reach = (
    <>
      <div>
        <Text c="dimmed">
          You chose every failed action {inWords ? `with ${inWords}` : 'in this workspace'}, except for tests and those
          already replayed.
        </Text>
        <Text fw={600}>
          {replayed > 0 ? `This sends ${counted(replayed, 'action')} again.` : 'There is none to send.'}
        </Text>
      </div>
      {held.length > 0 && <Text>It holds back {counted(held.length, 'action')}:</Text>}
      <LeftList left={held.map(leftOf)} />
    </>
  );
  return { reach, act: replayed > 0 ? act : undefined };
}

export function ReplayAll({ filter }: { filter: LogFilter }): ReactNode {
  return (
    <ActButton
      needs="operator"
      size="sm"
      icon={RotateCw}
      ask={{
        title: 'Replay the failed actions?',
        body: 'Each goes with its stored request, in a new run. The steps after it do not.',
        label: 'Replay all',
      }}
      plan={(client) => planReplay(client, filter)}
      done={(report) => report}
    >
      Replay all
    </ActButton>
  );
}
