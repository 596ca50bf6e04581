import type { AttemptRecord, LogEntry } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import type { Input } from '../decide.js';
import type { MemoryStore } from '../state/memory.store.js';
import type { Workspace } from '../workspace.js';
import type { TimelineEntry } from './scenario.schema.js';

/** What a move and a resume need from the log, and the inputs that they come to. */
export class Repairs {
  private readonly attempts = new Map<string, AttemptRecord[]>();
  private readonly ended = new Map<string, LogEntry>();

  add(entry: LogEntry): void {
    const { id } = entry.run;
    if (!this.attempts.get(id)?.push(...entry.attempts)) this.attempts.set(id, [...entry.attempts]);
    if (entry.remains) this.ended.set(id, entry);
    else this.ended.delete(id);
  }

  move(
    { name: workspace, workflows }: Workspace,
    { runs }: MemoryStore,
    { workflow, subject, to = workflows.get(workflow)?.version ?? 0, ...how }: NonNullable<TimelineEntry['migrate']>,
  ): Input[] {
    return [...runs.values()]
      .filter(({ run }) => run.workflow === workflow && run.subject === (subject ?? run.subject))
      .map(({ run: { id } }) => ({
        kind: 'move',
        workspace,
        run: id,
        how: { ...how, to },
        told: this.attempts.get(id),
      }));
  }

  /** Newest first, as by a filter. */
  resume(
    { name: workspace }: Workspace,
    { workflow, subject, to }: NonNullable<TimelineEntry['resume']>,
    at: Instant,
  ): Input[] {
    return [...this.ended.values()]
      .filter(({ run }) => run.workflow === workflow && run.subject === (subject ?? run.subject))
      .sort((a, b) => b.run.startedAt - a.run.startedAt)
      .map((entry) => {
        const ended = { ...entry, spilled: true, attempts: this.attempts.get(entry.run.id) ?? [], replays: new Map() };
        return { kind: 'resume', workspace, run: entry.run.id, ended, how: { to, at } };
      });
  }
}
