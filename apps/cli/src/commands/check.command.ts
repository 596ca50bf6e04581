import { isJsonObject, type JsonObject } from '@morrow/json';
import type { TimeSettings } from '@morrow/time';
import type { Problem } from '@morrow/workflow';
import { Command } from 'commander';
import { problemLine, warningLine } from '../problem-line.js';
import { readText, unreadable } from '../text-file.js';

interface Report {
  file: string;
  ok: boolean;
  name?: string;
  errors: Problem[];
  warnings?: Problem[];
}

interface Workspace {
  settings: TimeSettings;
  vars: JsonObject;
}

async function readWorkspace(file: string): Promise<Workspace> {
  const { timeSettingsSchema } = await import('@morrow/time');
  const { parseYaml, schemaProblems } = await import('@morrow/workflow');
  const refusal = (problems: Problem[]): Error =>
    new Error(problems.map((problem) => problemLine(file, problem)).join('\n'));
  const parsed = parseYaml(await readText(file));
  if (!parsed.ok) throw refusal(parsed.errors);
  // A saved answer of GET /v1/workspace has more keys than these.
  const settings = timeSettingsSchema.loose().safeParse(parsed.value);
  if (!settings.success) throw refusal(schemaProblems(settings.error, timeSettingsSchema, parsed.value));
  const vars = settings.data.vars ?? {};
  if (!isJsonObject(vars)) throw refusal([{ path: 'vars', code: 'wrong_type', message: 'Expected a mapping.' }]);
  return { settings: settings.data, vars };
}

async function checkFile(file: string, workspace: Workspace | undefined): Promise<Report> {
  const { isSourceText, readSource, readWorkflow, warningsOf } = await import('@morrow/workflow');
  let text: string;
  try {
    text = await readText(file);
  } catch (error) {
    return { file, ok: false, errors: [unreadable(error)] };
  }
  const options = { settings: workspace?.settings, topicPrefix: process.env.MORROW_TOPIC_PREFIX || undefined };
  const checked = isSourceText(text) ? readSource(text, options) : readWorkflow(text, options);
  if (!checked.ok) return { file, ...checked };
  if ('source' in checked.document) return { file, ok: true, name: checked.document.source, errors: [] };
  const warnings = workspace && warningsOf(checked.document, workspace.vars, text);
  return { file, ok: true, name: checked.document.name, errors: [], warnings };
}

export const checkCommand = new Command('check')
  .description('check workflows and sources by the rules of publishing, with no server')
  .argument('<files...>', 'YAML or JSON files')
  .option('--workspace <file>', "the workspace's timezone, dateOrder, synonyms, calendars and vars, as YAML or JSON")
  .option('--json', 'print JSON')
  .action(async (files: string[], options: { workspace?: string; json?: boolean }) => {
    const workspace = options.workspace === undefined ? undefined : await readWorkspace(options.workspace);
    const reports: Report[] = [];
    for (const file of files) reports.push(await checkFile(file, workspace));
    if (reports.some((report) => !report.ok)) process.exitCode = 1;
    if (options.json) return console.log(JSON.stringify(reports, null, 2));
    for (const { file, ok, errors, warnings = [] } of reports) {
      if (ok) console.log(`${file}: ok`);
      for (const problem of errors) console.error(problemLine(file, problem));
      for (const warning of warnings) console.error(warningLine(file, warning));
    }
  });
