import { resolve } from 'node:path';
import type { Morrow } from '@morrow/client';
import { isJsonObject } from '@morrow/json';
import { readText, unreadable } from '../text-file.js';
import { documentsIn, isFolder } from './folders.js';
import { problemsOf, type Report } from './report.js';

/** A mapping with none of these is something else, such as a scenario. */
const MARKS = ['trigger', 'steps', 'source'];

export type Candidate = Report & { file: string; text?: string; document?: unknown };

/** The server judges, since only it knows the workspace's settings, secrets and services. */
async function candidateOf(morrow: Morrow, file: string, isInFolder: boolean): Promise<Candidate> {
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
  const { value } = parsed;
  if (isInFolder && isJsonObject(value) && !MARKS.some((key) => key in value))
    return { file, name, skipped: true, errors: [] };
  if (name === undefined) {
    const checked = kind === 'source' ? readSource(text) : readWorkflow(text);
    if (!checked.ok) return { file, errors: checked.errors };
    name = nameIn(checked.document) ?? '';
  }
  const checked: Pick<Candidate, 'errors' | 'warnings' | 'document'> = await morrow
    .request(`POST /v1/${kind}s/{name}/check`, { params: { name }, body: text })
    .catch((error: unknown) => ({ errors: problemsOf(error) }));
  return {
    file,
    kind,
    name,
    text,
    errors: checked.errors,
    warnings: checked.warnings,
    document: checked.document ?? value,
  };
}

/** Checks the files, and those in the folders. To prune by, a folder must hold a workflow. */
export async function readCandidates(morrow: Morrow, paths: readonly string[], prune: boolean): Promise<Candidate[]> {
  const byFile = new Map<string, Candidate>();
  for (const path of paths) {
    const isInFolder = isFolder(path);
    if (prune && !isInFolder)
      throw new Error(`--prune takes only folders, and ${path} is not one. Nothing was changed.`);
    let hasAny = false;
    for (const file of isInFolder ? documentsIn(path) : [path]) {
      const candidate = byFile.get(resolve(file)) ?? (await candidateOf(morrow, file, isInFolder));
      byFile.set(resolve(file), candidate);
      hasAny ||= !candidate.skipped && !(prune && candidate.kind === 'source');
    }
    if (!hasAny) throw new Error(`There is no workflow in ${path}. Nothing was changed.`);
  }
  const files = new Map<string, string>();
  for (const candidate of byFile.values()) {
    if (!candidate.kind) continue;
    const id = `${candidate.kind} ${candidate.name}`;
    const twin = files.get(id);
    if (twin) candidate.errors = [{ path: 'name', code: 'duplicate_name', message: `${twin} has this name too.` }];
    else files.set(id, candidate.file);
  }
  // Sources go last, so that their first events find their workflows.
  return [...byFile.values()].sort((a, b) => Number(a.kind === 'source') - Number(b.kind === 'source'));
}
