import { Checkbox, List, NativeSelect, Stack, Text } from '@mantine/core';
import type { Morrow, Repaired } from '@morrow/client';
import { type ReactNode, useCallback, useState } from 'react';
import { useApi } from '../api/reading.js';
import { type Plan, usePlan } from '../components/confirm.js';
import { Failure } from '../components/failure.js';
import { DialogForm } from '../components/form-dialog.js';
import { counted, DAY_MS, HOUR_MS } from '../components/format.js';
import { RunLink, shortId } from '../components/links.js';
import { Loading } from '../components/loaded.js';
import { type Left, LeftList } from '../components/report.js';

const MOST_EXAMPLES = 3;

/** A move or a resume. It must stay the same function for as long as it means the same. */
type Repair = (client: Morrow, how: { dryRun?: true; asOf?: string }) => Promise<Repaired>;

const leftBy = ({ refused }: Repaired): Left[] =>
  refused.map(({ run, message }) => ({ what: <RunLink id={run}>Run {shortId(run)}</RunLink>, why: message }));

function Reach({ found, done }: { found: Repaired; done: string }): ReactNode {
  const { count, examples, refused } = found;
  return (
    <>
      <Text fw={600}>
        {count === 0 ? 'No run' : counted(count, 'run')} would be {done}.
      </Text>
      {examples.slice(0, MOST_EXAMPLES).map(({ run, subject, changes }) => (
        <div key={run}>
          <Text c="dimmed">
            Run {shortId(run)}
            {subject && `, for ${subject}`}
          </Text>
          <List size="sm">
            {changes.map((change, index) => (
              <List.Item key={index}>{change}</List.Item>
            ))}
          </List>
        </div>
      ))}
      {refused.length > 0 && <Text>{counted(refused.length, 'run')} would be left:</Text>}
      <LeftList left={leftBy(found)} />
    </>
  );
}

interface RepairFormProps {
  repair: Repair;
  label: string;
  /** Such as "moved". */
  done: string;
  children: ReactNode;
}

/** Each change of an option makes a new dry run, and the button reaches only the runs that there were then. */
function RepairForm({ repair, label, done, children }: RepairFormProps): ReactNode {
  const dryRun = useCallback(
    async (client: Morrow): Promise<Plan<Repaired>> => {
      const found = await repair(client, { dryRun: true });
      const act = found.count > 0 ? (doer: Morrow) => repair(doer, { asOf: found.asOf }) : undefined;
      return { reach: <Reach found={found} done={done} />, act };
    },
    [repair, done],
  );
  const { plan, error } = usePlan(dryRun);
  return (
    <DialogForm
      label={label}
      disabled={!plan?.act}
      act={(client) => plan!.act!(client)}
      done={(result) => ({ text: `${counted(result.count, 'run')} ${done}.`, left: leftBy(result) })}
    >
      {children}
      <Stack className="inset" gap="xs" aria-live="polite">
        {plan?.reach ?? (error ? <Failure error={error} /> : <Loading />)}
      </Stack>
    </DialogForm>
  );
}

export function MoveForm({ name, from, newest }: { name: string; from: number; newest: number }): ReactNode {
  const [to, setTo] = useState(newest);
  const [retime, setRetime] = useState(false);
  const versions = useApi('GET /v1/workflows/{name}/versions', { params: { name }, query: { limit: 100 } }).data?.items;
  const repair = useCallback<Repair>(
    (client, how) => client.moveRuns(name, { from, to, retime, ...how }),
    [name, from, to, retime],
  );
  return (
    <RepairForm repair={repair} label="Move the runs" done="moved">
      <NativeSelect
        label="Move to"
        description="Steps are matched by id, and one that has ended never runs again"
        data={[...new Set([newest, ...(versions ?? []).map(({ version }) => version)])].map((version) => ({
          value: String(version),
          label: `Version ${version}${version === from ? ', which they are on' : ''}`,
        }))}
        value={to}
        onChange={({ target }) => setTo(Number(target.value))}
      />
      <Checkbox
        label="Work each wait out again by that version"
        description="Otherwise a wait keeps its instant"
        checked={retime}
        onChange={({ target }) => setRetime(target.checked)}
      />
    </RepairForm>
  );
}

const PERIODS = new Map([
  ['At any time', undefined],
  ['In the last hour', HOUR_MS],
  ['In the last 24 hours', DAY_MS],
  ['In the last 7 days', 7 * DAY_MS],
]);

export function ResumeForm({ name, newest }: { name: string; newest: number }): ReactNode {
  const [from, setFrom] = useState<string>();
  const [to, setTo] = useState<number>();
  const repair = useCallback<Repair>(
    (client, how) => client.resumeAll({ workflow: name, from, to, ...how }),
    [name, from, to],
  );
  function choose(period: string): void {
    const ms = PERIODS.get(period);
    setFrom(ms === undefined ? undefined : new Date(Date.now() - ms).toISOString());
  }
  return (
    <RepairForm repair={repair} label="Resume the runs" done="resumed">
      <NativeSelect
        label="Runs that started"
        data={[...PERIODS.keys()]}
        onChange={({ target }) => choose(target.value)}
      />
      <Checkbox
        label={`Move them to version ${newest}, and render the failed requests anew`}
        description="Otherwise each goes again as it was"
        checked={to !== undefined}
        onChange={({ target }) => setTo(target.checked ? newest : undefined)}
      />
    </RepairForm>
  );
}
