import type { Morrow } from '@morrow/client';
import type { Candidate } from './candidates.js';
import type { Report } from './report.js';

/** Switches off the published workflows that no file names. A file that was skipped may be a damaged one, so its name counts. */
export async function* prune(
  morrow: Morrow,
  candidates: readonly Candidate[],
  dryRun: boolean,
): AsyncGenerator<Report> {
  const kept = new Set(candidates.filter(({ kind }) => kind !== 'source').map(({ name }) => name));
  for await (const { name, version, enabled } of morrow.items('GET /v1/workflows')) {
    if (kept.has(name) || version === null || !enabled) continue;
    const params = { name };
    const { waitingRuns } = await (dryRun
      ? morrow.request('GET /v1/workflows/{name}', { params })
      : morrow.request('PUT /v1/workflows/{name}/enabled', { params, body: { enabled: false, pruned: true } }));
    yield { kind: 'workflow', name, version, pruned: true, waitingRuns, errors: [] };
  }
}
