import { Injectable } from '@nestjs/common';
import { Catalog } from '@morrow/catalog';
import type { Story } from '@morrow/contracts';
import { IN_INDEX_ORDER, statement, type Database, type Queryable, type Tx } from '@morrow/database';
import { runFromText, storedStory, versionToTell, type StoredRun } from '@morrow/engine';
import type { History, RunFilter } from './history.js';
import { listEnded, listOpen, OPEN_COLUMNS, withStories } from './list-statements.js';

interface OpenRow {
  id: string;
  workspace: string;
  event_id: string;
  state: string;
  runStart: string | null;
}

interface EndedRow {
  workspace: string;
  spilled: boolean;
  story: string;
}

export const FIND_OPEN = statement(
  'log.find-open',
  `select ${OPEN_COLUMNS} from resolver.runs where id = any($1::uuid[]) and status || '' is not null`,
);
export const FIND_ENDED = statement('log.find-ended', withStories('select * from log.runs where id = any($1::uuid[])'));
const FOUND_AT_ONCE = 100;

/** Everything that one answer shows of a run is read at one instant. */
export const inSnapshot = <T>(database: Database, work: (tx: Tx) => Promise<T>): Promise<T> =>
  database.transaction(async (tx) => {
    await tx.query('set transaction isolation level repeatable read, read only');
    return work(tx);
  });

function fromEnded({ workspace, spilled, story }: EndedRow): History {
  return { ...(JSON.parse(story) as Story), workspace, spilled, isOpen: false };
}

const newestFirst = ({ run: a }: History, { run: b }: History): number =>
  b.startedAt - a.startedAt || (a.id < b.id ? 1 : -1);

/** Reads open runs from the resolver's rows, and then ended ones from their pages, so it misses none that ends meanwhile. */
@Injectable()
export class HistoryReader {
  constructor(private readonly catalog: Catalog) {}

  async find(db: Queryable, workspace: string, id: string): Promise<History | undefined> {
    return (await this.findAll(db, workspace, [id])).get(id.toLowerCase());
  }

  /** What `find` gives for each, in their order. */
  async *findEach(
    db: Queryable,
    workspace: string,
    ids: readonly string[],
  ): AsyncGenerator<History | undefined, undefined> {
    for (let at = 0; at < ids.length; at += FOUND_AT_ONCE) {
      const some = ids.slice(at, at + FOUND_AT_ONCE);
      const found = await this.findAll(db, workspace, some);
      for (const id of some) yield found.get(id);
    }
  }

  /** Newest first. */
  list(tx: Tx, filter: RunFilter, limit: number): Promise<History[]> {
    return this.listAny(tx, [filter], limit);
  }

  /** Those that match any of the filters, each of which is read from its own index. */
  async listAny(tx: Tx, filters: readonly RunFilter[], limit: number): Promise<History[]> {
    const histories: History[] = [];
    for (const filter of filters) histories.push(...(await this.matching(tx, filter, limit)));
    return [...new Map(histories.map((history) => [history.run.id, history])).values()]
      .sort(newestFirst)
      .slice(0, limit);
  }

  private async findAll(db: Queryable, workspace: string, ids: readonly string[]): Promise<Map<string, History>> {
    const isOwn = (row: { workspace: string }): boolean => row.workspace === workspace;
    const open = await this.fromOpen(db, (await db.query<OpenRow>(FIND_OPEN, [ids])).filter(isOwn));
    const ended = open.length < ids.length ? await db.query<EndedRow>(FIND_ENDED, [ids]) : [];
    return new Map([...ended.filter(isOwn).map(fromEnded), ...open].map((history) => [history.run.id, history]));
  }

  private async matching(tx: Tx, filter: RunFilter, limit: number): Promise<History[]> {
    const ofEnded = listEnded(filter, limit);
    const [, open, ended = []] = await Promise.all([
      tx.query(IN_INDEX_ORDER),
      tx.query<OpenRow>(...listOpen(filter, limit)),
      ofEnded && tx.query<EndedRow>(...ofEnded),
    ]);
    return [...(await this.fromOpen(tx, open)), ...ended.map(fromEnded)];
  }

  private async fromOpen(db: Queryable, rows: readonly OpenRow[]): Promise<History[]> {
    if (rows.length === 0) return [];
    const workspaces = await this.catalog.current(db);
    const histories: History[] = [];
    for (const row of rows) {
      const workspace = workspaces.get(row.workspace);
      if (!workspace) continue;
      const run = runFromText(row.id, row.state);
      const runStart = row.runStart === null ? undefined : (JSON.parse(row.runStart) as StoredRun['runStart']);
      const stored = { run, runStart, eventId: row.event_id };
      const number = versionToTell(stored);
      const version = number > 0 ? await this.catalog.version(db, workspace.name, run.workflow, number) : undefined;
      const story = storedStory(workspace, stored, version);
      histories.push({ ...story, workspace: workspace.name, spilled: run.spilled !== undefined, isOpen: true });
    }
    return histories;
  }
}
