import type { Timer, TimerOrder } from '@morrow/contracts';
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
    snoozed: [] as string[],
    warned: [] as string[],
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
  const send = async ({ due, snoozed }) => {
    await state.beforeSend();
    state.fired.push(...[...due, ...snoozed].map((fired) => ({ ...fired, firedAt: state.now })));
    state.snoozed.push(...snoozed.map(({ id }) => id));
  };
  const warn = async (timers) => void state.warned.push(...timers.map(({ id }) => id));
  const wiring = {
    send,
    warn,
    isBackedUp: () => state.isBackedUp,
    wakeFiring() {},
    wakeTending() {},
    wakeWarning() {},
  };
  const keeper = new Timekeeper({ now: () => state.now, query }, wiring, sizes);
  keeper.own(shards);
  const consumer = new TimerConsumer(keeper as never);

  /** Does at one instant what the two loops would. */
  async function at(afterMs: number) {
    state.now = T0 + afterMs;
    for (let idle = 0; idle < 2;) {
      const before = state.fired.length;
      const tendInMs = await keeper.tend();
      state.mostLoaded = Math.max(state.mostLoaded, keeper.loaded);
      while ((await keeper.warn()) === 0);
      const fireInMs = await keeper.fire();
      await new Promise(setImmediate);
      idle = tendInMs > 0 && fireInMs > 0 && state.fired.length === before ? idle + 1 : 0;
    }
  }

  return Object.assign(state, {
    keeper,
    at,
    order: (messages: TimerOrder[]) => database.transaction((tx) => consumer.obey({ messages, tx }), { keyed: true }),
    ids: () => state.fired.map(({ id }) => id),
  });
}

export const storedIds = async (database: Database) =>
  (await database.query<{ id: string }>('select id from timer.timers order by due_at, id')).map(({ id }) => id);
