import { readFile } from 'node:fs/promises';
import { dirname, join, isAbsolute } from 'node:path';
import { isJsonObject, type Json } from '@morrow/json';
import { type ParsedYaml, parseYaml, type Problem } from '@morrow/workflow';
import { problemLine } from '../problem-line.js';

/** A file, and the path in the scenario at which its content stands. */
interface Part {
  file: string;
  root: string;
  yaml: ParsedYaml;
}

export interface ScenarioFile {
  scenario: Json;
  /** A problem of the scenario, told with the file, line and column where it was written. */
  tell(problem: Problem): string;
}

async function readPart(file: string, root: string): Promise<Part> {
  const yaml = parseYaml(await readFile(file, 'utf8'));
  if (!yaml.ok) throw new Error(yaml.errors.map((problem) => problemLine(file, problem)).join('\n'));
  return { file, root, yaml };
}

/** Reads a scenario, with the workflows that it names by paths relative to itself. */
export async function readScenario(file: string): Promise<ScenarioFile> {
  const whole = await readPart(file, '');
  const parts: Part[] = [];
  const inline = async (value: Json, root: string): Promise<Json> => {
    if (typeof value !== 'string') return value;
    const part = await readPart(isAbsolute(value) ? value : join(dirname(file), value), root);
    parts.push(part);
    return part.yaml.value;
  };
  const { value: scenario } = whole.yaml;
  const { workflows, timeline } = isJsonObject(scenario) ? scenario : {};
  if (Array.isArray(workflows)) {
    for (const [index, workflow] of workflows.entries())
      workflows[index] = await inline(workflow, `workflows[${index}]`);
  }
  for (const [index, entry] of (Array.isArray(timeline) ? timeline : []).entries()) {
    if (isJsonObject(entry) && entry.publish) entry.publish = await inline(entry.publish, `timeline[${index}].publish`);
  }
  return {
    scenario,
    tell(problem) {
      const part = parts.find(({ root }) => problem.path.startsWith(root)) ?? whole;
      const path = problem.path.slice(part.root.length).replace(/^\./, '');
      const keys = path.split(/[.[\]"]+/).filter(Boolean);
      return problemLine(part.file, { ...problem, path, ...part.yaml.locate(keys) });
    },
  };
}
