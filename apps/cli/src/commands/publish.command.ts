import type { Morrow } from '@morrow/client';
import { Command } from 'commander';
import { problemLine, warningLine } from '../problem-line.js';
import { readCandidates, type Candidate } from '../publish/candidates.js';
import { tryOne } from '../publish/dry-run.js';
import { prune } from '../publish/prune.js';
import { problemsOf, reportLines, type Report } from '../publish/report.js';
import { connect } from '../remote/connect.js';
import { printJson, printLine } from '../terminal/print.js';

interface Options {
  dryRun?: boolean;
  prune?: boolean;
  json?: boolean;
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

async function publish(paths: string[], { dryRun = false, prune: prunes = false, json }: Options): Promise<void> {
  const morrow = connect();
  const candidates = await readCandidates(morrow, paths, prunes);
  const areValid = candidates.every(({ errors }) => errors.length === 0);
  const reports: Report[] = [];
  const failed = new Set<Report['kind']>();
  async function tell(report: Report): Promise<void> {
    const { file = '', errors, warnings = [] } = report;
    reports.push(report);
    for (const problem of errors) console.error(problemLine(file, problem));
    for (const warning of warnings) console.error(warningLine(file, warning));
    if (errors.length > 0) failed.add(report.kind);
    for (const line of json ? [] : reportLines(report, dryRun)) await printLine(line);
  }

  for (const candidate of candidates) {
    const { file, kind, name, skipped, errors } = candidate;
    // A source is of no use without all of its workflows.
    const isHeld = !areValid || skipped || (kind === 'source' && failed.has('workflow'));
    await tell(
      isHeld ? { file, kind, name, skipped, errors } : await (dryRun ? tryOne : publishOne)(morrow, candidate),
    );
  }
  if (failed.size > 0) process.exitCode = 1;
  else if (prunes) for await (const report of prune(morrow, candidates, dryRun)) await tell(report);
  if (json) await printJson(reports);
  if (!areValid) throw new Error('Nothing was published.');
  if (dryRun) console.error('This was a dry run: nothing was changed.');
}

export const publishCommand = new Command('publish')
  .description('publish workflows and sources, if all of them are valid')
  .argument('<files...>', 'YAML or JSON files, or folders of them')
  .option('--dry-run', 'change nothing, and show the difference from what is live')
  .option('--prune', 'switch off the published workflows that the folders no longer have')
  .option('--json', 'print JSON')
  .action(publish);
