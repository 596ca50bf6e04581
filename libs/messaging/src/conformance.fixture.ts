import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import type { DeadLetter, Timer, Topic } from '@morrow/contracts';
import { TransientError, type Database } from '@morrow/database';
import { until } from '../../../test/stack/until.js';
import type { Bus, BusOptions } from './bus.js';
import { Overloaded, Rejected, Unreplayable } from './errors.js';
import { MAX_MESSAGE_BYTES } from './messages/chunk.js';
import { messageDeadLetter } from './messages/dead-letter.js';
import { SHARDS } from './messages/shards.js';

export interface Transport {
  database: () => Database;
  /** Whether a message may come again with no fault injected, as after a rebalance. */
  mayRepeat?: boolean;
  /** Every bus opened during one test shares its topics. */
  open(options: BusOptions): Promise<Bus>;
  /** Puts a record on a topic as another program would have written it. */
  inject(topic: Topic, payload: string, version: number): Promise<void>;
}

export const timer = (id: string, generation = 0): Timer => ({ workspace: 'acme', id, generation, dueAt: 0 });
export const timers = (count: number, keys = count) =>
  Array.from({ length: count }, (_, index) => timer(`t${index % keys}`, index));

/** Each message at its first arrival. */
export const firstArrivals = <T>(messages: T[]): T[] => [
  ...new Map(messages.map((each) => [JSON.stringify(each), each])).values(),
];

export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** Makes a backlog last, without holding the one connection of an embedded database for good. */
const slowUntil = (opened: Promise<void>) => Promise.race([opened, sleep(500)]);

/** Subscribes a handler that keeps what it commits. */
export function collect(bus: Bus, topic: Topic | 'events', before?: (batch) => unknown, options?) {
  const seen = [];
  bus.subscribe(
    topic,
    async (batch) => {
      await before?.(batch);
      batch.tx.afterCommit(() => seen.push(...batch.messages));
    },
    options,
  );
  return seen;
}

/** What every transport promises. */
export function conformance(transport: Transport) {
  let buses: Bus[];
  let logged: string[];
  let database: Database;
  let bus: Bus;

  async function open(options: Partial<BusOptions> = {}) {
    const log = (fields, message) => void logged.push(`${message} ${fields.reason}`);
    buses.push(await transport.open({ database, logger: { warn: log, error: log }, ...options }));
    return buses.at(-1);
  }
  const arrivals = <T>(messages: T[]) => (transport.mayRepeat ? firstArrivals(messages) : messages);
  const outbox = () => database.query('select topic from messaging.outbox');

  beforeEach(async () => {
    [buses, logged, database] = [[], [], transport.database()];
    await database.query(`delete from messaging.outbox; delete from messaging.inbox; delete from messaging.parked; delete from messaging.suspects; delete from messaging.event_topics;
      drop table if exists public.seen; create table public.seen (id text primary key)`);
    bus = await open();
  });
  afterEach(async () => void (await Promise.all(buses.map((each) => each.close()))));

  it('sends what a transaction commits, and nothing of one that rolls back', async () => {
    const seen = collect(bus, 'due');
    const failing = database.transaction(async (tx) => {
      bus.send(tx, 'due', [timer('rolled back')]);
      await tx.query('select 1 / 0').catch(() => undefined);
    });
    await expect(failing).rejects.toThrow();
    await database.transaction(async (tx) => {
      bus.send(tx, 'due', [timer('a', 1)]);
      bus.send(tx, 'due', [timer('a', 2)]);
    });
    await bus.drained('due');
    expect(arrivals(seen)).toEqual([timer('a', 1), timer('a', 2)]);
    await until('the outbox is empty', async () => (await outbox()).length === 0);
  });

  it('keeps the order of each key over two hops, in batches no larger than asked', async () => {
    const sizes = [];
    const forward = ({ messages, tx }) => (sizes.push(messages.length), bus.send(tx, 'due', messages));
    collect(bus, 'timers', forward, { maxBatch: 300 });
    const seen = collect(bus, 'due', undefined, { gatherMs: 20 });
    const sent = timers(6000, 17);
    await Promise.all(
      Array.from({ length: 12 }, (_, at) => bus.publish('timers', sent.slice(at * 500, at * 500 + 500))),
    );
    await bus.drained('timers');
    await bus.drained('due');
    // A repeat is allowed; it is the first arrival that counts.
    const firsts = [...new Map(seen.map((each) => [each.generation, each])).values()];
    const byKey = (list) => list.toSorted((a, b) => a.id.localeCompare(b.id));
    expect(byKey(firsts)).toEqual(byKey(sent));
    expect(Math.max(...sizes)).toBe(300);
  });

  it('carries any text unchanged, and a backlog larger than its memory', async () => {
    const odd = timer('"\\\n\0 \ud800 é 😀 __proto__');
    const large = timers(4, 1).map((each) => ({ ...each, padding: 'é'.repeat(1_600_000) }));
    await database.transaction(async (tx) => bus.send(tx, 'due', [odd, ...large]));
    const seen = collect(bus, 'due');
    await bus.drained('due');
    const wanted = [odd, ...large].map((each) => JSON.stringify(each));
    expect([...new Set(seen.map((each) => wanted.indexOf(JSON.stringify(each))))].sort()).toEqual([0, 1, 2, 3, 4]);
    await expect(bus.publish('due', [timer('x'.repeat(MAX_MESSAGE_BYTES))])).rejects.toThrow(Rejected);
  });

  it('tries a batch again after passing faults, and sets nothing aside', async () => {
    const faults = ['40P01', '57014', '08006'];
    const letters = collect(bus, 'dead-letters');
    const seen = collect(bus, 'due', async ({ tx }) => {
      const code = faults.shift();
      if (!code) return;
      await tx.query(`do $$ begin raise sqlstate '${code}'; end $$`).catch(() => {
        throw new Error('The handler hides the cause.');
      });
    });
    await bus.publish('due', [timer('a')]);
    await bus.drained('due');
    await bus.drained('dead-letters');
    expect({ seen: arrivals(seen), letters, faults }).toEqual({ seen: [timer('a')], letters: [], faults: [] });
  });

  it('delivers again when a crash hides the commit, and what that commit sent goes out', async () => {
    await bus.close();
    let crashes = 1;
    const crashing = Object.create(database);
    crashing.transaction = async (work, options) => {
      await database.transaction(work, options);
      if (crashes-- > 0) throw new TransientError('crashed after the commit');
    };
    bus = await open({ database: crashing });
    const deliveries = collect(bus, 'timers', async ({ messages, tx }) => {
      const added = await tx.query(`insert into public.seen values ($1) on conflict do nothing returning id`, ['a']);
      if (added.length > 0) bus.send(tx, 'due', messages);
    });
    await bus.publish('timers', [timer('a')]);
    await bus.drained('timers');
    await bus.close();
    bus = await open();
    const seen = collect(bus, 'due');
    await bus.drained('due');
    const count = transport.mayRepeat ? Math.max(2, deliveries.length) : 2;
    expect(deliveries).toEqual(Array(count).fill(timer('a')));
    expect(arrivals(seen)).toEqual([timer('a')]);
  });

  it('leaves an unfinished batch to the next process, and a finished one to none', async () => {
    const first = collect(bus, 'due', ({ messages }) => {
      if (messages[0].generation === 2) throw new TransientError('down');
    });
    await bus.publish('due', [timer('a', 1)]);
    await bus.drained('due');
    await bus.publish('due', [timer('a', 2)]);
    await until('the batch has failed', () => logged.some((line) => line.includes('down')));
    await bus.close();
    bus = await open();
    const second = collect(bus, 'due');
    await bus.drained('due');
    expect({ first, second }).toEqual({ first: [timer('a', 1)], second: [timer('a', 2)] });
  });

  it('sends the outbox rows that a dead process left', async () => {
    const seen = collect(bus, 'due');
    await database.query(
      `insert into messaging.outbox values ('due', '00000000-0001-0000-0000-000000000000', 1, 1, $1)`,
      [JSON.stringify([timer('orphan')])],
    );
    await until('it arrives', () => seen.length > 0);
    expect(seen[0]).toEqual(timer('orphan'));
    await until('the outbox is empty', async () => (await outbox()).length === 0);
  });

  it('sets poison aside under a stable id, handles the rest in order, and replays it', async () => {
    let mended = false;
    const letters: DeadLetter[] = collect(bus, 'dead-letters');
    const seen = collect(bus, 'due', ({ messages }) => {
      if (!mended && messages.some(({ generation }) => generation === 13)) throw new TypeError('unlucky \0');
    });
    const sent = timers(40, 1);
    await bus.publish('due', sent);
    await bus.publish('due', [sent[13]]);
    await bus.drained('due');
    await bus.drained('dead-letters');
    expect(arrivals(seen)).toEqual(sent.toSpliced(13, 1));
    expect(letters).toHaveLength(transport.mayRepeat ? Math.max(2, letters.length) : 2);
    expect(new Set(letters.map(({ id }) => id)).size).toBe(1);
    expect(letters[0]).toMatchObject({ id: letters[1].id, workspace: 'acme', topic: 'due', reason: 'unlucky \uFFFD' });

    mended = true;
    await expect(database.transaction((tx) => bus.replay(tx, { ...letters[0], workspace: 'other' }))).rejects.toThrow(
      Unreplayable,
    );
    await database.transaction((tx) => bus.replay(tx, letters[0]));
    await bus.drained('due');
    expect(arrivals(seen).at(-1)).toEqual(sent[13]);
  });

  it('sets aside a record that it cannot decode, and parks a dead letter that fails too', async () => {
    const letters = [];
    collect(bus, 'dead-letters', ({ messages }) => {
      letters.push(...messages);
      throw new Error('broken as well');
    });
    const seen = collect(bus, 'due');
    await transport.inject('due', '[{"cut', 1);
    await until('it is parked', async () => (await database.query('select from messaging.parked')).length === 1);
    await bus.publish('due', [timer('next')]);
    await bus.drained('due');
    await bus.drained('dead-letters');
    expect(arrivals(seen)).toEqual([timer('next')]);
    expect(new Set(letters.map(({ payload }) => atob(payload)))).toEqual(new Set(['[{"cut']));
    await expect(database.transaction((tx) => bus.replay(tx, letters[0]))).rejects.toThrow(Unreplayable);
  });

  it('stops at a record of an unknown version, loses nothing, and serves the other topics', async () => {
    await bus.close();
    await transport.inject('due', JSON.stringify([timer('before')]), 1);
    await transport.inject('due', JSON.stringify([timer('newer')]), 2);
    await transport.inject('due', JSON.stringify([timer('after')]), 1);
    bus = await open();
    const [seen, others, letters] = [collect(bus, 'due'), collect(bus, 'timers'), collect(bus, 'dead-letters')];
    await until('it is reported', () => logged.some((line) => line.includes('only a newer Morrow')));
    await bus.publish('timers', [timer('other')]);
    await bus.drained('timers');
    await expect(bus.drained('due', AbortSignal.timeout(300))).rejects.toThrow();
    expect({ seen: arrivals(seen), others: arrivals(others), letters }).toEqual({
      seen: [timer('before')],
      others: [timer('other')],
      letters: [],
    });
    expect((await bus.readings()).lag.due).toBeGreaterThanOrEqual(2);
  });

  it('is drained only once the handler has committed, and even under a flood', async () => {
    const { open: release, opened } = gate();
    let flooding = true;
    const seen = collect(bus, 'due', async ({ messages, tx }) => {
      await opened;
      if (flooding) bus.send(tx, 'due', messages);
    });
    await bus.drained('due');
    await bus.publish('due', timers(20));
    await expect(bus.drained('due', AbortSignal.timeout(300))).rejects.toThrow();
    const drained = bus.drained('due');
    release();
    await drained;
    flooding = false;
    expect(new Set(seen.map(({ id }) => id)).size).toBe(20);
  });

  it("lets a workspace pass another's backlog, is drained for it alone, and refuses only the other", async () => {
    await bus.close();
    bus = await open({ maxBacklog: { count: 4000, bytes: Infinity } });
    const { open: release, opened } = gate();
    const seen = collect(bus, 'due', ({ messages }) =>
      messages[0].workspace === 'acme' ? slowUntil(opened) : undefined,
    );
    const flood = timers(5000, 7);
    await bus.publish('due', flood);
    const refused = () =>
      bus.publish('due', [timer('more')]).then(
        () => false,
        (error) => error instanceof Overloaded,
      );
    await until('the flood is refused', refused);
    await bus.publish('due', [{ ...timer('quiet'), workspace: 'other' }]);
    await bus.drained('due', undefined, 'other');
    expect(seen.some(({ id }) => id === 'quiet')).toBe(true);
    expect(seen.length).toBeLessThan(flood.length / 2);

    // Another process takes the backlog over, in order.
    await bus.close();
    release();
    bus = await open();
    const later = collect(bus, 'due');
    await bus.drained('due', undefined, 'acme');
    const ofKey = (list) => firstArrivals(list).filter(({ id }) => id === 't3');
    expect([ofKey([...seen, ...later]), await database.query('select from messaging.inbox')]).toEqual([
      ofKey(flood),
      [],
    ]);
  });

  it('handles the few messages of many workspaces together', async () => {
    let batches = 0;
    const seen = collect(bus, 'due', () => void batches++);
    await bus.publish(
      'due',
      timers(200).map((each) => ({ ...each, workspace: each.id })),
    );
    await bus.drained('due');
    expect([arrivals(seen).length, batches < 20]).toEqual([200, true]);
  });

  it('lets a message overtake a backlog with which it has no tie, and no other', async () => {
    const { open: release, opened } = gate();
    const standingOf = ({ id, generation }) => ({ kind: String(generation < 0), ties: [id] });
    const seen = collect(bus, 'due', () => slowUntil(opened), { standingOf });
    const flood = timers(5000);
    await bus.publish('due', flood);
    await until('the backlog is known', () => bus.backlogOf('due', 'acme').count > 3000);
    const [free, next, tied] = [timer('free', -1), timer('free', -2), timer('t4999', -1)];
    await bus.publish('due', [tied, free, next]);
    await until('they have passed', () => seen.some(({ generation }) => generation === -2));
    expect(seen.length).toBeLessThan(flood.length);
    release();
    await bus.drained('due');
    const firsts = firstArrivals(seen);
    expect(firsts.filter(({ id }) => id === 'free')).toEqual([free, next]);
    expect(firsts.filter(({ id }) => id === 't4999')).toEqual([flood.at(-1), tied]);
  });

  it('handles alone what a process died with, and sets aside what kills it every time', async () => {
    const sent = timers(3, 1);
    await bus.publish('due', sent);
    await bus.close();
    for (const [index, deaths] of [1, 4, 1].entries()) {
      const { id } = messageDeadLetter('due', sent[index], '', 0);
      await database.query('insert into messaging.suspects select $1, gen_random_uuid() from generate_series(1, $2)', [
        id,
        deaths,
      ]);
    }
    await sleep(5);
    bus = await open();
    const [letters, noted] = [collect(bus, 'dead-letters'), []];
    const seen = collect(bus, 'due', async ({ messages, tx }) => {
      noted.push([
        messages.length,
        (await tx.query("select from messaging.suspects where at > now() - interval '1 day'")).length,
      ]);
    });
    await bus.drained('due');
    await bus.drained('dead-letters');
    expect(arrivals(seen)).toEqual([sent[0], sent[2]]);
    expect(noted.slice(0, 2)).toEqual([
      [1, 7],
      [1, 6],
    ]);
    expect(letters[0].reason).toMatch(/died each of the 4 times/);
  });

  it('is stalled while work waits and nothing advances, and not when idle', async () => {
    await bus.close();
    bus = await open({ stallMs: 1500 });
    const { open: release, opened } = gate();
    let shards;
    bus.onShards('due', (owned) => (shards = owned));
    collect(bus, 'due', () => opened);
    await until('it is healthy', async () => (await bus.health()).problems.length === 0 && shards.length === SHARDS);
    await bus.publish('due', [timer('a')]);
    await until('it is stalled', async () => (await bus.health()).stalled).finally(release);
    await until('it has recovered', async () => !(await bus.health()).stalled);
    expect(await bus.health()).toMatchObject({ ready: true });
  });
}
