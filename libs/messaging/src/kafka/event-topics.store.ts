import { statement, type Queryable } from '@morrow/database';

export interface EventTopic {
  workspace: string;
  /** What Morrow cannot work with. */
  fault: string | null;
  /** Kafka does not let Morrow read it, so nothing waits for it. */
  refused: boolean;
}

const LIST = statement(
  'event-topics.list',
  'select workspace, fault, refused from messaging.event_topics where workspace = coalesce($1, workspace)',
);

export const listEventTopics = (db: Queryable, only?: string): Promise<EventTopic[]> => db.query(LIST, [only]);

export async function insertEventTopic(db: Queryable, workspace: string): Promise<void> {
  await db.query('insert into messaging.event_topics values ($1) on conflict do nothing', [workspace]);
}

export async function updateEventTopic(db: Queryable, { workspace, fault, refused }: EventTopic): Promise<void> {
  await db.query(
    `update messaging.event_topics set fault = $2, refused = $3
     where workspace = $1 and (fault, refused) is distinct from ($2, $3)`,
    [workspace, fault, refused],
  );
}
