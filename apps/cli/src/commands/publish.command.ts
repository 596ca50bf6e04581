import { ProblemError, type Morrow, type Source } from '@morrow/client';
import type { Problem } from '@morrow/workflow';
import { Command } from 'commander';
import { problemLine, warningLine } from '../problem-line.js';
import { connect } from '../remote/connect.js';
import { printJson, printLine } from '../terminal/print.js';
import { readText, unreadable } from '../text-file.js';

interface Report {
  file: string;
  kind?: 'workflow' | 'source';
  name?: string;
  /** Of a source, once it is saved. */
  saved?: Pick<Source, 'path' | 'fault'>;
  /** Only once it is published. */
  version?: number | null;
  enabled?: boolean;
  warnings?: readonly Problem[];
  errors: readonly Problem[];
}

type Candidate = Report & { text?: string };

function problemsOf(error: unknown): readonly Problem[] {
  if (!(error instanceof ProblemError) || ![400, 409, 413, 422].includes(error.status)) throw error;
  return error.errors.length > 0 ? error.errors : [{ path: '', code: error.code, message: error.message }];
}

/** The server judges, since only it knows the workspace's settings, secrets and services. */
async function candidateOf(morrow: Morrow, file: string): Promise<Candidate> {
  const { isSourceText, parseYaml, readSource, readWorkflow, workflowNameSchema } = await import('@morrow/workflow');
  let text: string;
  try {
    text = await readText(file);
  } catch (error) {
    return { file, errors: [unreadable(error)] };
  }
  const parsed = parseYaml(text);
  if (!parsed.ok) return { file, errors: parsed.errors };
  const kind = isSourceText(text) ? 'source' : 'workflow';
  const nameIn = (document: unknown): string | undefined =>
    workflowNameSchema.safeParse((document as Record<string, unknown> | null)?.[kind === 'source' ? 'source' : 'name'])
      .data;
  let name = nameIn(parsed.value);
  if (name === undefined) {
    const checked = kind === 'source' ? readSource(text) : readWorkflow(text);
    if (!checked.ok) return { file, errors: checked.errors };
    name = nameIn(checked.document) ?? '';
  }
  const errors = await morrow
    .request(`POST /v1/${kind}s/{name}/check`, { params: { name }, body: text })
    .then((checked) => checked.errors, problemsOf);
  return { file, kind, name, text, errors };
}

async function publishOne(morrow: Morrow, { file, kind, name = '', text = '' }: Candidate): Promise<Report> {
  const input = { params: { name }, body: text };
  try {
    if (kind === 'source') {
      const { path, fault } = await morrow.request('PUT /v1/sources/{name}', input);
      return { file, kind, name, saved: { path, fault }, errors: [] };
    }
    const { version, enabled, warnings } = await morrow.request('PUT /v1/workflows/{name}', {
      ...input,
      query: { publish: 'true' },
    });
    return { file, kind, name, version, enabled, errors: [], warnings };
  } catch (error) {
    return { file, kind, name, errors: problemsOf(error) };
  }
}

function outcomeOf({ name, version, enabled, saved }: Report): string | undefined {
  if (!saved) return version ? `${name} is at version ${version}${enabled ? '' : ', switched off'}` : undefined;
  const state = saved.path ? `takes requests at ${saved.path}` : 'is saved';
  return `the source ${name} ${state}${saved.fault ? `. ${saved.fault}` : ''}`;
}

async function publish(files: string[], { json }: { json?: boolean }): Promise<void> {
  const morrow = connect();
  const candidates: Candidate[] = [];
  for (const file of new Set(files)) {
    const candidate = await candidateOf(morrow, file);
    const twin = candidates.find(
      ({ kind, name }) => name !== undefined && name === candidate.name && kind === candidate.kind,
    );
    if (twin) candidate.errors = [{ path: 'name', code: 'duplicate_name', message: `${twin.file} has this name too.` }];
    candidates.push(candidate);
  }
  const areValid = candidates.every(({ errors }) => errors.length === 0);
  // Sources go last, so that their first events find their workflows, and only if those are all there.
  candidates.sort((a, b) => Number(a.kind === 'source') - Number(b.kind === 'source'));
  const reports: Report[] = [];
  for (const candidate of candidates) {
    const isHeld =
      !areValid ||
      (candidate.kind === 'source' && reports.some(({ kind, errors }) => kind === 'workflow' && errors.length > 0));
    const report = isHeld ? { ...candidate, text: undefined } : await publishOne(morrow, candidate);
    const { file, errors, warnings = [] } = report;
    reports.push(report);
    for (const problem of errors) console.error(problemLine(file, problem));
    for (const warning of warnings) console.error(warningLine(file, warning));
    if (errors.length > 0) process.exitCode = 1;
    const outcome = outcomeOf(report);
    if (outcome && !json) await printLine(`${file}: ${outcome}`);
  }
  if (json) await printJson(reports);
  if (!areValid) throw new Error('Nothing was published.');
}

export const publishCommand = new Command('publish')
  .description('publish workflows and sources, if all of them are valid')
  .argument('<files...>', 'YAML or JSON files')
  .option('--json', 'print JSON')
  .action(publish);
