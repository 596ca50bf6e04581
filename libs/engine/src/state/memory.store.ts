import type { Instant } from '@morrow/time';
import type { Workflow } from '@morrow/workflow';
import type { ChangeSet } from './change-set.js';
import type { Run } from './run.js';
import { SortedEntries } from './sorted-entries.js';
import type { Entry, RunStart, Source } from './source.js';

/** The state of one workspace, in memory. */
export class MemoryStore implements Source {
  readonly runs = new Map<string, { run: Run; text: string; runStart: RunStart }>();
  readonly collections = new Map<string, SortedEntries>();
  /** The unfinished runs, by subject and id. */
  private readonly bySubject = new Map<string, Map<string, Run>>();

  constructor(private readonly versions: (workflow: string, version: number) => Workflow | undefined) {}

  hold(): void {
    // Decisions on this store never overlap.
  }

  run(_workspace: string, id: string): string | undefined {
    return this.runs.get(id)?.text;
  }

  runStart(_workspace: string, id: string): RunStart | undefined {
    return this.runs.get(id)?.runStart;
  }

  runsOf(_workspace: string, subject: string, startedBy: Instant, limit: number): readonly string[] {
    const runs = [...(this.bySubject.get(subject)?.values() ?? [])];
    return runs.flatMap(({ id, startedAt }) => (startedAt <= startedBy ? id : [])).slice(0, limit);
  }

  version(_workspace: string, workflow: string, version: number): Workflow | undefined {
    return this.versions(workflow, version);
  }

  entry(_workspace: string, collection: string, key: string): string | undefined {
    return this.collections.get(collection)?.values.get(key);
  }

  page(_workspace: string, collection: string, after: string, limit: number): readonly Entry[] {
    return this.collections.get(collection)?.page(after, limit) ?? [];
  }

  commit(changeSet: ChangeSet): void {
    for (const [id, { run, text, runStart = this.runs.get(id)?.runStart }] of changeSet.runs) {
      if (text === undefined || !runStart) this.runs.delete(id);
      else this.runs.set(id, { run, text, runStart });
      if (run.subject === undefined) continue;
      const ofSubject = this.bySubject.get(run.subject) ?? new Map<string, Run>();
      if (text === undefined || run.ended) ofSubject.delete(id);
      else ofSubject.set(id, run);
      if (ofSubject.size > 0) this.bySubject.set(run.subject, ofSubject);
      else this.bySubject.delete(run.subject);
    }
    for (const { collection, cleared, entries } of changeSet.collections.values()) {
      const stored = (cleared ? undefined : this.collections.get(collection)) ?? new SortedEntries();
      for (const [key, entry] of entries) stored.set(key, entry?.value);
      if (stored.values.size > 0) this.collections.set(collection, stored);
      else this.collections.delete(collection);
    }
  }
}
