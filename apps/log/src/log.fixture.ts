import { randomUUID } from 'node:crypto';
import {
  ACTION_BITS,
  type AttemptRecord,
  type Command,
  type LogEntry,
  type RunRecord,
  type StepRecord,
} from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Bus } from '@morrow/messaging';
import { startTestService } from '@morrow/service/testing';
import { isAction } from '@morrow/workflow';
import { writeHistory } from '../../resolver/src/deciding/history.store.js';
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
  status: 'completed',
  eventId: randomUUID(),
  eventType: 'order.completed',
  timezone: 'UTC',
  startedAt,
  endedAt: startedAt + 2000,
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

/** The one entry of a run that has ended. */
export function entry(run: RunRecord, { steps = [], ...fields }: Partial<LogEntry> = {}): LogEntry {
  const actions = steps
    .filter(({ kind }) => isAction(kind))
    .reduce((bits, { status }) => bits | ACTION_BITS[status], 0);
  return { workspace: 'default', run, steps, attempts: [], spilled: steps.length > 50, last: { actions }, ...fields };
}

/** A run that waited and called. With `items` the call is in a loop, which may spill the run. */
export function lifeOf(run: RunRecord, { items = 0, fails = false, data = '{}' } = {}): LogEntry {
  const fields = { dueAt: run.startedAt + 1000, latenessMs: 3, status: fails ? 'failed' : 'completed' } as const;
  const steps = items ? many(items, (index) => aStep({ indexes: [index], ...fields })) : [aStep(fields)];
  return entry(
    { ...run, status: fails ? 'completed_with_errors' : 'completed' },
    {
      event: { id: run.eventId, source: 'shop', type: run.eventType, time: '2027-01-01T00:00:00Z', data },
      steps,
      attempts: steps.map(({ key }) => anAttempt(key, 1, undefined, fails ? 400 : 200)),
    },
  );
}

/** The log service behind its real HTTP layer, with the test standing where the resolver would. */
export async function startLog(env = {}) {
  const service = await startTestService([LogModule], env);
  const [database, bus] = [service.get(Database), service.get(Bus)];
  const log = {
    ...service,
    database,
    bus,
    commands: [] as Command[],
    write: (entries: LogEntry[], now = NOW) =>
      database.transaction((tx) => writeHistory(tx, entries, now), { keyed: true }),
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
    tx.afterCommit(() => log.commands.push(...messages));
  });
  return log;
}

export type TestLog = Awaited<ReturnType<typeof startLog>>;
