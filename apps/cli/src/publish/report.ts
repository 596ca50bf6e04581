import { ProblemError, type Source, type Workflow } from '@morrow/client';
import type { Problem } from '@morrow/workflow';
import { counted } from '../terminal/plain.js';
import { linesOf, type Difference } from '@morrow/json';

/** What has become of a file, or of a workflow that has none. After a dry run, what would. */
export interface Report {
  file?: string;
  kind?: 'workflow' | 'source';
  name?: string;
  /** A file in a folder that is neither a workflow nor a source. */
  skipped?: boolean;
  pruned?: boolean;
  /** Of a source, once it is saved. */
  saved?: Pick<Source, 'path' | 'fault'>;
  /** Only once it is published. In a dry run, the one that is live. */
  version?: number | null;
  enabled?: boolean;
  /** Only in a dry run, as are the next three. */
  change?: 'new' | 'changed' | 'unchanged';
  differences?: Difference[];
  switchesOn?: boolean;
  replacesDraft?: boolean;
  /** Those that are not on the file's version. */
  waitingRuns?: Workflow['waitingRuns'];
  warnings?: readonly Problem[];
  errors: readonly Problem[];
}

export function problemsOf(error: unknown): readonly Problem[] {
  if (!(error instanceof ProblemError) || ![400, 409, 413, 422].includes(error.status)) throw error;
  return error.errors.length > 0 ? error.errors : [{ path: '', code: error.code, message: error.message }];
}

function forecastOf({ kind, name, change, version, enabled, switchesOn }: Report): string {
  const what = kind === 'source' ? `the source ${name}` : name;
  const state = switchesOn ? ', and would be switched on again' : enabled === false ? ', and stays switched off' : '';
  if (change === 'new') return `${what} would be new${state}`;
  if (change === 'changed') return `${what} would change${version ? ` from version ${version}` : ''}${state}`;
  return `${what} is unchanged${version ? ` at version ${version}` : ''}${state}`;
}

function outcomeOf(report: Report, dryRun: boolean): string | undefined {
  const { name, version, enabled, saved } = report;
  if (report.skipped) return 'skipped, since it is neither a workflow nor a source';
  if (report.pruned) return `${dryRun ? 'would be' : 'is'} switched off, since no file has it`;
  if (report.change) return forecastOf(report);
  if (!saved) return version ? `${name} is at version ${version}${enabled ? '' : ', switched off'}` : undefined;
  const state = saved.path ? `takes requests at ${saved.path}` : 'is saved';
  return `the source ${name} ${state}${saved.fault ? `. ${saved.fault}` : ''}`;
}

export function reportLines(report: Report, dryRun: boolean): string[] {
  const { file, name, differences = [], waitingRuns = [], pruned, replacesDraft } = report;
  const outcome = outcomeOf(report, dryRun);
  const fate = pruned ? 'what falls due while it is off is skipped' : 'publishing moves none';
  const notes = [
    ...differences.flatMap(linesOf),
    ...(replacesDraft ? ['It would replace a draft that has not been published.'] : []),
    ...waitingRuns.map(({ version, count }) => `${counted(count, 'run')} waiting on version ${version}; ${fate}.`),
  ];
  return outcome ? [`${file ?? name}: ${outcome}`, ...notes.map((note) => `  ${note}`)] : [];
}
