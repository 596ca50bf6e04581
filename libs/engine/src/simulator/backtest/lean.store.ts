import type { ChangeSet } from '../../state/change-set.js';
import { SUBJECTS } from '../../state/collections.js';
import { MemoryStore } from '../../state/memory.store.js';
import { compareKeys, type Entry, type RunStart } from '../../state/source.js';
import type { VirtualCatalog } from '../virtual-catalog.js';
import type { PresentSubjects } from './present-subjects.js';

const RUN_BYTES = 300;
const ENTRY_BYTES = 400;

const entryBytes = (value: string | undefined): number => (value === undefined ? 0 : ENTRY_BYTES + value.length);

/** A store that keeps runs only as text, knows its size, and lies on top of the stored subjects. */
export class LeanStore extends MemoryStore {
  /** Roughly, and without the runs' events. */
  bytes = 0;
  private readonly texts = new Map<string, RunStart & { text: string }>();

  constructor(
    catalog: VirtualCatalog,
    private readonly subjects: PresentSubjects,
  ) {
    super((name, version) => catalog.version(name, version));
  }

  override run(_workspace: string, id: string): string | undefined {
    return this.texts.get(id)?.text;
  }

  override runStart(_workspace: string, id: string): RunStart | undefined {
    return this.texts.get(id);
  }

  override entry(workspace: string, collection: string, key: string): string | undefined {
    return super.entry(workspace, collection, key) ?? (collection === SUBJECTS ? this.subjects.get(key) : undefined);
  }

  override page(workspace: string, collection: string, after: string, limit: number): readonly Entry[] {
    const own = super.page(workspace, collection, after, limit);
    if (collection !== SUBJECTS) return own;
    return [...new Map([...this.subjects.page(after, limit), ...own])].sort(([a], [b]) => compareKeys(a, b));
  }

  override commit(changeSet: ChangeSet): void {
    for (const [id, { run, text, runStart }] of changeSet.runs) {
      const before = this.texts.get(id);
      const event = (runStart ?? before)?.event;
      if (before) this.bytes -= RUN_BYTES + before.text.length;
      if (text === undefined || !event) this.texts.delete(id);
      else {
        // The engine keeps an event's parse for as long as the event lives, which pays only for the items of a loop.
        this.texts.set(id, { text, event: run.items ? event : { ...event } });
        this.bytes += RUN_BYTES + text.length;
      }
    }
    // Or the store beneath would keep them too.
    changeSet.runs.clear();
    for (const change of changeSet.collections.values()) {
      // What an ended run leaves for a resume or for the log is of no use here.
      if (change.expiresAt) change.entries.clear();
      const { collection, entries, cleared } = Object.assign(change, change.expiresAt && { cleared: true });
      const stored = this.collections.get(collection)?.values;
      if (cleared) for (const value of stored?.values() ?? []) this.bytes -= entryBytes(value);
      for (const [key, entry] of entries) {
        this.bytes += entryBytes(entry?.value) - entryBytes(cleared ? undefined : stored?.get(key));
      }
    }
    super.commit(changeSet);
  }
}
