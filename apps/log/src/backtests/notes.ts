import { RUN_ERRORED, UNROUTED, type Note } from '@morrow/contracts';
import { interestIn, stepsIn, WHOLE_RUN, type Backtested, type Cast, type Workspace } from '@morrow/engine';
import { formatInstant, type Instant } from '@morrow/time';
import type { Gaps } from './records.store.js';

export interface Circumstances {
  workspace: Workspace;
  cast: Cast;
  gaps: Gaps;
  played: Backtested;
  now: Instant;
}

const number = (count: number): string => count.toLocaleString('en');

function limitNote({ cutBy, until, findings: { unfinishedRuns } }: Backtested, now: Instant): string | undefined {
  if (!cutBy) return undefined;
  return [
    `The backtest reached its limit of ${cutBy}.`,
    until < now && `Events after ${formatInstant(until)} were not played, not even to cancel or wake runs.`,
    unfinishedRuns > 0 && `${number(unfinishedRuns)} runs were compared only as far as both versions had got.`,
    'Try a shorter period.',
  ]
    .filter(Boolean)
    .join(' ');
}

const INCOMPLETE = ['cut_short', 'events_not_kept', 'errors_not_kept'];

export const isComplete = (notes: readonly Note[]): boolean => !notes.some(({ code }) => INCOMPLETE.includes(code));

/** What a reader must know to judge the result, the gravest first. */
export function notesOn({ workspace, cast, gaps, played, now }: Circumstances): Note[] {
  const { draft, published, downstream } = cast;
  const { findings } = played;
  const live = workspace.workflows.get(draft.name);
  const documents = [draft, published ?? [], downstream].flat();
  const steps = documents.flatMap(stepsIn);
  const readsSubjects = cast.readsAttributes || documents.some(({ forEach }) => forEach !== undefined);
  const off = [...(live?.disabledSteps ?? [])];
  const failing = findings.all
    .filter(({ kind }) => kind === 'failing')
    .map(({ workflow, step, count, examples }) => {
      const name =
        step === WHOLE_RUN ? `the run of ${workflow}` : workflow === draft.name ? step : `${step} of ${workflow}`;
      return `${name} (${number(count)}, such as ${examples[0]?.draft?.failure?.code})`;
    });
  const messages = {
    cut_short: limitNote(played, now),
    events_not_kept:
      gaps.unrouted &&
      `Events of ${gaps.unrouted.types.join(', ')} from before ${formatInstant(gaps.unrouted.before)} may be missing. ` +
        `Of the events that no workflow cared for, only the newest ${number(UNROUTED.events)} are kept.`,
    errors_not_kept:
      cast.types.has(RUN_ERRORED) &&
      !interestIn(workspace, RUN_ERRORED) &&
      `No published workflow listens for ${RUN_ERRORED}, so the errors of other workflows were not recorded.`,
    failing_in_both:
      failing.length > 0 && `These fail in both versions, which hides what would follow: ${failing.join(', ')}.`,
    not_published: !published && `No workflow ${draft.name} is published, so every call is added.`,
    switched_off: live?.enabled === false && 'The workflow is switched off, and was played as if it were on.',
    steps_off: off.length > 0 && `These steps are switched off, in both versions: ${off.join(', ')}.`,
    log_begins: gaps.beginsAt !== undefined && `The oldest event in the log is of ${formatInstant(gaps.beginsAt)}.`,
    downstream:
      downstream.length > 0 &&
      `These can hear what it raises, and were played too: ${downstream.map(({ name }) => name).join(', ')}.`,
    after_the_end:
      findings.lastAt > played.until &&
      `Waits were played to their end, up to ${formatInstant(findings.lastAt)}, as if no further event came.`,
    rounds_cut:
      steps.some(({ repeat }) => repeat && repeat.times === undefined) &&
      'A repeat with no "times" was played only to the end of the period.',
    subjects_now:
      `Subjects, variables and settings are as they are now` +
      (readsSubjects ? '; recorded updates and set steps change subjects from there.' : '.'),
    set_already:
      cast.readsAttributes &&
      steps.some(({ set }) => set) &&
      'What real runs have set on subjects is there from the start.',
    answers_200: 'Every call is answered at once, with 200 and an empty body.',
    starts_empty: 'Runs that began before the period, and what operators did to waits, are left out.',
    shared_limits:
      steps.some(
        ({ lock, cap, throttle, delay, later }) =>
          lock ??
          cap?.key ??
          throttle?.key ??
          [delay, later].some((wait) => typeof wait === 'object' && 'queue' in wait),
      ) && 'Workflows that were not played take no place in queues, locks, caps and throttles.',
  };
  return Object.entries(messages).flatMap(([code, message]) => (message ? { code, message } : []));
}
