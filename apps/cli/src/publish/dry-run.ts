import { ProblemError, type Morrow } from '@morrow/client';
import type { Candidate } from './candidates.js';
import { differences } from '@morrow/json';
import type { Report } from './report.js';

function unlessMissing(error: unknown): undefined {
  if (error instanceof ProblemError && error.code === 'not_found') return undefined;
  throw error;
}

function compared(live: unknown, document: unknown): Pick<Report, 'change' | 'differences'> {
  if (live === undefined) return { change: 'new' };
  const found = differences(live, document);
  return { change: found.length > 0 ? 'changed' : 'unchanged', differences: found };
}

/** What publishing a valid file would do. */
export async function tryOne(
  morrow: Morrow,
  { file, kind, name = '', document, warnings }: Candidate,
): Promise<Report> {
  const [report, params] = [{ file, kind, name, warnings, errors: [] }, { name }];
  if (kind === 'source') {
    const { parseYaml } = await import('@morrow/workflow');
    const live = await morrow.request('GET /v1/sources/{name}', { params }).catch(unlessMissing);
    const parsed = live && parseYaml(live.text);
    return { ...report, ...compared(parsed?.ok ? parsed.value : undefined, document) };
  }
  const live = await morrow.request('GET /v1/workflows/{name}', { params }).catch(unlessMissing);
  const comparison = compared(live?.published?.document, document);
  return {
    ...report,
    ...comparison,
    version: live?.version,
    enabled: live?.enabled,
    switchesOn: live?.pruned,
    replacesDraft: live?.unpublishedChanges && differences(live.draft.document, document).length > 0,
    waitingRuns: live?.waitingRuns.filter(({ version }) => comparison.change === 'changed' || version !== live.version),
  };
}
