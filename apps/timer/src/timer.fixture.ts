import type { Timer } from '@morrow/contracts';
import type { Database } from '@morrow/database';
import { SHARDS } from '@morrow/messaging';
import { type Sizes, Timekeeper } from './timekeeper.js';
import { TimerConsumer } from './timer.consumer.js';

export const T0 = 1_800_000_000_000;
export const ALL_SHARDS = Array.from({ length: SHARDS }, (_, shard) => shard);

export const timer = (id: string | number, afterMs: number, generation = 1): Timer => ({
  workspace: 'default',
  id: `timer-${id}`,
  generation,
  dueAt: T0 + afterMs,
});

/** A timekeeper on a real database, with a clock and passes that the test drives. */
export function owner(database: Database, sizes?: Sizes, shards = ALL_SHARDS) {
  const state = {
    now: T0,
    fired: [] as (Timer & { firedAt: number })[],
    isBackedUp: false,
    mostLoaded: 0,
    beforeSend: async () => {},
    afterQuery: async () => {},
  };
  const query = async (statement, params) => {
    const rows = await database.query(statement, params);
    await state.afterQuery();
    return rows;
  };
  const send = async (due) => {
    await state.beforeSend();
    state.fired.push(...due.map((fired) => ({ ...fired, firedAt: state.now })));
  };
  const wiring = {
    send,
    isBackedUp: (workspace) => state.isBackedUp && workspace === 'default',
    wakeFiring() {},
    wakeTending() {},
  };
  const clocked = { now: () => state.now, query, transaction: (work) => database.transaction(work) };
  const keeper = new Timekeeper(clocked, wiring, sizes);
  keeper.own(shards);
  const consumer = new TimerConsumer(clocked as never, keeper as never);

  /** Does at one instant what the three loops would. */
  async function at(afterMs: number) {
    state.now = T0 + afterMs;
    for (let idle = 0; idle < 2;) {
      const before = state.fired.length;
      while ((await keeper.split()) === 0);
      const tendInMs = await keeper.tend();
      state.mostLoaded = Math.max(state.mostLoaded, keeper.loaded);
      const fireInMs = await keeper.fire();
      await new Promise(setImmediate);
      idle = tendInMs > 0 && fireInMs > 0 && state.fired.length === before ? idle + 1 : 0;
    }
  }

  return Object.assign(state, {
    keeper,
    at,
    order: (messages: Timer[]) => database.transaction((tx) => consumer.store({ messages, tx }), { keyed: true }),
    ids: () => state.fired.map(({ id }) => id),
  });
}

export const storedIds = async (database: Database) =>
  (await database.query<{ timers: string }>('select timers from timer.pages order by wakes_at, id'))
    .flatMap(({ timers }) => JSON.parse(timers))
    .map(({ id }) => id);
