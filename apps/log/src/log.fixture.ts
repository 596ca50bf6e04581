import { randomUUID } from 'node:crypto';
import type { AttemptRecord, Command, LogEntry, RunRecord, StepRecord } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { startTestService } from '@morrow/service/testing';
import { HistoryConsumer } from './history/history.consumer.js';
import { LogModule } from './index.js';

export const NOW = Date.now();
export const many = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** A version 7 UUID of any instant, which `newId` would not go back to. */
function idAt(instant: number): string {
  const time = instant.toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export const aRun = ({ startedAt = NOW - 10_000, ...fields }: Partial<RunRecord> = {}): RunRecord => ({
  id: idAt(startedAt),
  workflow: 'review',
  version: 1,
  status: 'waiting',
  eventId: randomUUID(),
  eventType: 'order.completed',
  timezone: 'UTC',
  startedAt,
  notes: [],
  ...fields,
});

export const aStep = ({ id = 'ask', indexes = [], ...fields }: Partial<StepRecord> = {}): StepRecord => ({
  key: [id, ...indexes].join('.'),
  id,
  ordinal: 1,
  indexes,
  kind: 'http',
  sentence: 'Call example.com',
  status: 'pending',
  notes: [],
  ...fields,
});

export const anAttempt = (step: string, number = 1, body = '{"n":1}', status = 200): AttemptRecord => ({
  step,
  number,
  action: {
    id: `msg_${step}`,
    request: {
      kind: 'http',
      url: 'https://example.com/',
      method: 'POST',
      headers: {},
      body,
      timeoutMs: 5000,
      accept: [],
    },
  },
  beganAt: NOW,
  endedAt: NOW + 1,
  outcome: { kind: 'answered', status, headers: {}, body },
});

export const entry = (revision: number, run: RunRecord, fields: Partial<LogEntry> = {}): LogEntry => ({
  workspace: 'default',
  revision,
  run,
  steps: [],
  attempts: [],
  ...fields,
});

export const ended = (
  run: RunRecord,
  status: RunRecord['status'] = 'completed',
  endedAt = run.startedAt + 2000,
): RunRecord => ({ ...run, status, endedAt });

/** A run's three entries: it waits, calls and ends. With `items` the call is in a loop, which may spill the run. */
export function lifeOf(
  run: RunRecord,
  { items = 0, fails = false, latenessMs = 3, data = '{}', endedAt = undefined } = {},
): LogEntry[] {
  const dueAt = run.startedAt + 1000;
  const calls = (fields) =>
    items ? many(items, (index) => aStep({ indexes: [index], dueAt, ...fields })) : [aStep({ dueAt, ...fields })];
  const event = { id: run.eventId, source: 'shop', type: run.eventType, time: '2027-01-01T00:00:00Z', data };
  const last = calls({ status: fails ? 'failed' : 'completed', latenessMs });
  return [
    entry(1, run, { event, steps: calls({ status: 'delayed', wait: 'w1', explanation: ['1 second later'] }) }),
    entry(2, { ...run, status: 'running' }, { steps: calls({ status: 'in_progress', latenessMs }) }),
    entry(3, ended(run, fails ? 'completed_with_errors' : 'completed', endedAt), {
      steps: last,
      attempts: last.map(({ key }) => anAttempt(key, 1, undefined, fails ? 400 : 200)),
    }),
  ];
}

/** The log service behind its real HTTP layer, with the test standing where the resolver would. */
export async function startLog(env = {}) {
  const service = await startTestService([LogModule], env);
  const [database, bus, consumer] = [service.get(Database), service.get(Bus), service.get(HistoryConsumer)];
  const log = {
    ...service,
    database,
    bus,
    commands: [] as Command[],
    /** The log entries that a command leads to. */
    obey: (command: Command): LogEntry[] => (void command, []),
    write: (messages: LogEntry[]) => database.transaction((tx) => consumer.record({ messages, tx }), { keyed: true }),
    async read(path: string) {
      const { status, body, text } = await service.call('GET', path);
      if (status !== 200) throw new Error(`${path}: ${status} ${text}`);
      return body;
    },
    async readAll(path: string) {
      const items = [];
      for (let cursor = ''; cursor !== null;) {
        const page = await log.read(`${path}&cursor=${cursor}`);
        items.push(...page.items);
        cursor = page.next;
      }
      return items;
    },
    async takeCommands() {
      await bus.drained('commands');
      return log.commands.splice(0);
    },
  };
  bus.subscribe('commands', async ({ messages, tx }) => {
    bus.send(
      tx,
      'log',
      messages.flatMap((command) => log.obey(command)),
    );
    tx.afterCommit(() => log.commands.push(...messages));
  });
  return log;
}

export type TestLog = Awaited<ReturnType<typeof startLog>>;
