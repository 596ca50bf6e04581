import { Text } from '@mantine/core';
import type { Morrow } from '@morrow/client';
import { type ReactNode, useEffect, useState } from 'react';
import { morrow } from '../api/session.js';
import { openDialog } from './dialog.js';
import { Failure } from './failure.js';
import { DialogForm } from './form-dialog.js';
import { Loading } from './loaded.js';
import type { Done } from './report.js';

export interface Question {
  title: string;
  /** What will happen, and what cannot be undone. */
  body: ReactNode;
  /** The confirming button: a verb, never "OK". */
  label: string;
  danger?: boolean;
}

/** What a dry run found. */
export interface Plan<Result> {
  /** Names and counts what the change will reach. It is shown above the question's `body`. */
  reach: ReactNode;
  /** Reaches that, and nothing that has come since. Absent when there is nothing to reach. */
  act?: (client: Morrow) => Promise<Result>;
}

/** A change that is asked about: `act` where the question says all, or `plan` where a dry run has to. */
export type Change<Result> = { ask: Question; done?: Done<Result> } & (
  | { act: (client: Morrow) => Promise<Result>; plan?: undefined }
  | { plan: (client: Morrow) => Promise<Plan<Result>>; act?: undefined }
);

interface Planning<Result> {
  plan?: Plan<Result>;
  error: Error | null;
}

/**
 * Runs a dry run once for each `dryRun`, which must therefore be stable. Unlike the page it is never read again, so the
 * count that the user agrees to is the one that was shown.
 */
export function usePlan<Result>(dryRun?: (client: Morrow) => Promise<Plan<Result>>): Planning<Result> {
  const [state, setState] = useState<Planning<Result> & { of?: unknown }>({ error: null });
  useEffect(() => {
    const left = new AbortController();
    const settle = (found: Planning<Result>): unknown => left.signal.aborted || setState({ ...found, of: dryRun });
    dryRun?.(morrow(left.signal)).then(
      (plan) => settle({ plan, error: null }),
      (error: Error) => settle({ error }),
    );
    return () => left.abort();
  }, [dryRun]);
  return state.of === dryRun ? state : { error: null };
}

const prose = (said: ReactNode): ReactNode => (typeof said === 'string' ? said && <Text>{said}</Text> : said);

function Asking<Result>({ ask: { body, label, danger }, done, ...change }: Change<Result>): ReactNode {
  const { plan, error } = usePlan(change.plan);
  const act = change.act ?? plan?.act;
  return (
    <DialogForm {...{ label, danger, done }} disabled={!act} act={(client) => act!(client)}>
      {change.plan && !plan && !error && <Loading />}
      <Failure error={error} />
      {prose(plan?.reach)}
      {act && prose(body)}
    </DialogForm>
  );
}

/**
 * The one way to do what cannot be undone: dry run, question, one request, report. The dialog holds all of it, so it does
 * what it named even if the live page behind it has moved on.
 */
export function askToAct<Result>(change: Change<Result>): void {
  openDialog(change.ask.title, <Asking {...change} />);
}

/** Asks before something that sends no request, or whose `useAct` is the caller's. `act` is called once at most. */
export function askFirst(ask: Question, act: () => void): void {
  askToAct({ ask, act: () => Promise.resolve(act()) });
}
