import { Alert, List, Text } from '@mantine/core';
import type { Morrow, Operated, RefusedWait, WaitEffect, WaitOperation, WaitsPreview } from '@morrow/client';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Plan } from '../components/confirm.js';
import { counted, formatInstant, formatStep } from '../components/format.js';
import { RunLink, shortId } from '../components/links.js';
import { type Left, LeftList, type Report } from '../components/report.js';
import type { WaitTarget } from './wait-target.js';

const MOST_LISTED = 8;

const VERBS = {
  'run-now': { will: 'ends', did: 'Ended' },
  cancel: { will: 'cancels', did: 'Cancelled' },
  reschedule: { will: 'moves', did: 'Rescheduled' },
};
const verbOf = (operation: WaitOperation): keyof typeof VERBS =>
  typeof operation === 'string' ? operation : 'reschedule';

const EFFECTS: Record<WaitEffect['effect'], (at?: string) => string> = {
  starts: () => 'starts now',
  follows: () => 'follows, in the same block',
  waits: (at) => (at ? `begins to wait, until ${at}` : 'begins to wait'),
  dropped: () => 'will never run',
  fails: () => 'fails before it can begin',
  expires: (at) => `will expire unsent: it must begin by ${at}`,
};

function leftOf({ wait, code, message }: RefusedWait): Left {
  const [run = '', step] = wait.split(/[.~]/);
  // That message names an instant, which differs from wait to wait.
  const why = code === 'too_far' ? 'The new time is beyond the Longest wait of its workflow.' : message;
  return { what: <RunLink id={run}>{`“${step}” in run ${shortId(run)}`}</RunLink>, why };
}

function Lines({ lines }: { lines: string[] }): ReactNode {
  return (
    <List size="sm">
      {lines.slice(0, MOST_LISTED).map((line) => (
        <List.Item key={line}>{line}</List.Item>
      ))}
      {lines.length > MOST_LISTED && <List.Item>and {lines.length - MOST_LISTED} more</List.Item>}
    </List>
  );
}

interface ReachProps {
  what: string;
  verb: keyof typeof VERBS;
  preview: Operated & WaitsPreview;
}

function Reach({ what, verb, preview: { count, steps, effects, tried, refused } }: ReachProps): ReactNode {
  const sentence = ({ workflow, step, effect, at, count: times }: WaitEffect): string =>
    `“${step}”${count > 1 ? ` of ${workflow}` : ''} ${EFFECTS[effect](at && formatInstant(at))}${count > 1 ? ` (${counted(times, 'wait')})` : ''}`;
  // What nobody expects of the operation goes first, and apart.
  const isSurprise = ({ effect }: WaitEffect): boolean =>
    effect === 'expires' || effect === 'fails' || effect === (verb === 'cancel' ? 'starts' : 'dropped');
  const [surprises, expected] = [effects.filter(isSurprise), effects.filter((effect) => !isSurprise(effect))];
  const among = tried < count ? `, among the soonest ${tried.toLocaleString()}` : '';
  return (
    <>
      <div>
        <Text c="dimmed">You chose {what}.</Text>
        <Text fw={600}>
          {count > 0 ? `This ${VERBS[verb].will} ${counted(count, 'wait')}:` : 'There is none to change.'}
        </Text>
        <Lines
          lines={steps.map((at) => `${at.count.toLocaleString()} at “${formatStep(at.step)}” of ${at.workflow}`)}
        />
      </div>
      {surprises.length > 0 && (
        <Alert color="orange" icon={<TriangleAlert size={18} />} title={`Take care${among}`}>
          <Lines lines={surprises.map(sentence)} />
        </Alert>
      )}
      {expected.length > 0 && (
        <div>
          <Text fw={600}>Then{among}:</Text>
          <Lines lines={expected.map(sentence)} />
        </div>
      )}
      {refused.length > 0 && count > 0 && (
        <Text>
          It leaves {counted(refused.length, 'wait')}
          {among}:
        </Text>
      )}
      <LeftList left={refused.map(leftOf)} />
    </>
  );
}

/** The dry run of an operation, and the operation on just those waits. */
export async function planOperation(
  client: Morrow,
  target: WaitTarget,
  operation: WaitOperation,
): Promise<Plan<Report>> {
  const { what, selection, onDone } = target;
  const preview = await client.waits.preview(operation, selection);
  const verb = verbOf(operation);
  async function act({ waits }: Morrow): Promise<Report> {
    const { count, refused } = await waits.operate(operation, { ...selection, asOf: preview.asOf });
    onDone?.();
    const gone = preview.count + preview.refused.length - count - refused.length;
    const others = gone > 0 ? ` ${counted(gone, 'other')} had ended or moved by then.` : '';
    return { text: `${VERBS[verb].did} ${counted(count, 'wait')}.${others}`, left: refused.map(leftOf) };
  }
  return { reach: <Reach {...{ what, verb, preview }} />, act: preview.count > 0 ? act : undefined };
}
