import type { TimeSettings } from '@morrow/time';
import type { Problem } from '@morrow/workflow';
import { Command } from 'commander';
import { problemLine } from '../problem-line.js';
import { readText, unreadable } from '../text-file.js';

interface Report {
  file: string;
  ok: boolean;
  name?: string;
  errors: Problem[];
}

async function readSettings(file: string): Promise<TimeSettings> {
  const { timeSettingsSchema } = await import('@morrow/time');
  const { parseYaml, schemaProblems } = await import('@morrow/workflow');
  const refusal = (problems: Problem[]): Error =>
    new Error(problems.map((problem) => problemLine(file, problem)).join('\n'));
  const parsed = parseYaml(await readText(file));
  if (!parsed.ok) throw refusal(parsed.errors);
  // A saved answer of GET /v1/workspace has more keys than these.
  const settings = timeSettingsSchema.loose().safeParse(parsed.value);
  if (!settings.success) throw refusal(schemaProblems(settings.error, timeSettingsSchema, parsed.value));
  return settings.data;
}

async function checkFile(file: string, settings: TimeSettings | undefined): Promise<Report> {
  const { readWorkflow } = await import('@morrow/workflow');
  let text: string;
  try {
    text = await readText(file);
  } catch (error) {
    return { file, ok: false, errors: [unreadable(error)] };
  }
  const checked = readWorkflow(text, { settings, topicPrefix: process.env.MORROW_TOPIC_PREFIX || undefined });
  return checked.ok ? { file, ok: true, name: checked.document.name, errors: [] } : { file, ...checked };
}

export const checkCommand = new Command('check')
  .description('check workflow files by the rules of publishing, with no server')
  .argument('<files...>', 'YAML or JSON workflows')
  .option('--workspace <file>', "the workspace's timezone, dateOrder, synonyms and calendars, as YAML or JSON")
  .option('--json', 'print JSON')
  .action(async (files: string[], options: { workspace?: string; json?: boolean }) => {
    const settings = options.workspace === undefined ? undefined : await readSettings(options.workspace);
    const reports: Report[] = [];
    for (const file of files) reports.push(await checkFile(file, settings));
    if (reports.some((report) => !report.ok)) process.exitCode = 1;
    if (options.json) return console.log(JSON.stringify(reports, null, 2));
    for (const { file, ok, errors } of reports) {
      if (ok) console.log(`${file}: ok`);
      for (const problem of errors) console.error(problemLine(file, problem));
    }
  });
