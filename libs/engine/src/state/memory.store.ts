import type { Workflow } from '@morrow/workflow';
import type { Draft } from './draft.js';
import type { Run } from './run.js';
import { compareKeys, type Entry, type Origin, type Source } from './source.js';

class SortedEntries {
  readonly values = new Map<string, string>();
  private readonly keys: string[] = [];

  set(key: string, value: string | undefined): void {
    const had = this.values.has(key);
    if (value === undefined) {
      if (this.values.delete(key)) this.keys.splice(this.indexAfter(key) - 1, 1);
      return;
    }
    if (!had) this.keys.splice(this.indexAfter(key), 0, key);
    this.values.set(key, value);
  }

  page(after: string, limit: number): Entry[] {
    const first = this.indexAfter(after);
    return this.keys.slice(first, first + limit).map((key) => [key, this.values.get(key) ?? '']);
  }

  private indexAfter(key: string): number {
    let [low, high] = [0, this.keys.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (compareKeys(this.keys[middle] ?? '', key) <= 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** The state of one workspace, in memory. */
export class MemoryStore implements Source {
  readonly runs = new Map<string, { run: Run; text: string; origin: Origin }>();
  readonly shelves = new Map<string, SortedEntries>();

  constructor(private readonly versions: (workflow: string, version: number) => Workflow | undefined) {}

  hold(): void {
    // Decisions on this store never overlap.
  }

  run(_workspace: string, id: string): string | undefined {
    return this.runs.get(id)?.text;
  }

  origin(_workspace: string, id: string): Origin | undefined {
    return this.runs.get(id)?.origin;
  }

  version(_workspace: string, workflow: string, version: number): Workflow | undefined {
    return this.versions(workflow, version);
  }

  entry(_workspace: string, shelf: string, key: string): string | undefined {
    return this.shelves.get(shelf)?.values.get(key);
  }

  page(_workspace: string, shelf: string, after: string, limit: number): readonly Entry[] {
    return this.shelves.get(shelf)?.page(after, limit) ?? [];
  }

  commit(draft: Draft): void {
    for (const [id, { run, text, origin = this.runs.get(id)?.origin }] of draft.runs) {
      if (text === undefined || !origin) this.runs.delete(id);
      else this.runs.set(id, { run, text, origin });
    }
    for (const { shelf, cleared, entries } of draft.shelves.values()) {
      const stored = (cleared ? undefined : this.shelves.get(shelf)) ?? new SortedEntries();
      for (const [key, entry] of entries) stored.set(key, entry?.value);
      if (stored.values.size > 0) this.shelves.set(shelf, stored);
      else this.shelves.delete(shelf);
    }
  }
}
