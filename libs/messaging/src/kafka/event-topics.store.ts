import { statement, type Queryable } from '@morrow/database';

const LIST = statement('event-topics.list', 'select workspace from messaging.event_topics');

export async function listEventTopics(db: Queryable): Promise<string[]> {
  return (await db.query<{ workspace: string }>(LIST)).map(({ workspace }) => workspace);
}

export async function insertEventTopic(db: Queryable, workspace: string): Promise<void> {
  await db.query('insert into messaging.event_topics values ($1) on conflict do nothing', [workspace]);
}

export async function deleteEventTopic(db: Queryable, workspace: string): Promise<void> {
  await db.query('delete from messaging.event_topics where workspace = $1', [workspace]);
}
