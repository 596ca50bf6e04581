// A fault is `{ kind, target?, inflict(world) }`. It resolves once it is over: all that it ended is up and ready again.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '../stack/index.js';
import { flood } from './flood.js';
import { rewindGroups } from './groups.js';

const REPLICAS = 2;
/** Longer than a consumer's session, an executor's lease and Postgres's patience with an idle transaction. */
const LONG_FREEZE_MS = 21_000;

const each = (items, work) => Promise.all(items.map(work));
const targetOf = (services) => (services.length === 1 ? services[0] : 'each service');
const oneOfEach = ({ stack, random }, services) => services.map((service) => random.pick(stack.of(service)));

async function stopCleanly(morrow) {
  assert.equal(await morrow.kill('SIGTERM'), 0, `${morrow.name} did not stop cleanly.`);
}

export const kill = (services, target = targetOf(services)) => ({
  kind: 'kill -9',
  target,
  inflict: (world) => each(oneOfEach(world, services), (morrow) => morrow.kill().then(() => morrow.start())),
});

const freeze = (services, ms) => ({
  kind: `SIGSTOP for ${ms / 1000} s`,
  target: targetOf(services),
  async inflict(world) {
    const victims = oneOfEach(world, services);
    for (const morrow of victims) morrow.pause();
    await sleep(ms);
    if (services.includes('executor')) world.thaws.push(Date.now());
    for (const morrow of victims) morrow.resume();
  },
});

const killServer = (name) => ({
  kind: `kill -9 of ${name}`,
  async inflict({ servers }) {
    const server = servers[name.toLowerCase()];
    await server.kill();
    await sleep(1000);
    await server.start();
  },
});

const overload = {
  kind: 'SIGSTOP of Kafka under a flood',
  async inflict({ servers, stack, notes }) {
    await servers.kafka.pause();
    try {
      const options = { connections: 100, eventsInEach: 8, warmMib: 400 };
      notes.push({ flood: await flood(stack.of('ingest')[0], stack.key, options) });
    } finally {
      await servers.kafka.resume();
    }
  },
};

const scaleUp = (service) => ({ kind: 'scale up', target: service, inflict: ({ stack }) => stack.add([service]) });

/** Down to one replica for a while, then back to two. */
const scaleDown = (service) => ({
  kind: 'scale down',
  target: service,
  async inflict({ stack }) {
    const [spare, ...extra] = stack.of(service).slice(REPLICAS - 1);
    await each([spare, ...extra], stopCleanly);
    stack.processes = stack.processes.filter((morrow) => !extra.includes(morrow));
    await sleep(2000);
    await spare.start();
  },
});

/** All services roll at once, a replica at a time, as in an upgrade by Helm. */
const rollingRestart = {
  kind: 'rolling restart',
  inflict: ({ stack }) =>
    each(SERVICES, async (service) => {
      for (const morrow of stack.of(service)) await stopCleanly(morrow).then(() => morrow.start());
    }),
};

const rewind = {
  kind: 'rewind to offset 0',
  async inflict({ stack, notes }) {
    await each(stack.processes, stopCleanly);
    notes.push({ rewoundRecords: await rewindGroups(stack.env) });
    await stack.start();
  },
};

const scale = (service) => [scaleUp(service), scaleDown(service)];

/** Every kind once. The rewind comes last, when there is most to repeat. */
export function shortDeck(random) {
  const hands = [kill(SERVICES), freeze(SERVICES, LONG_FREEZE_MS), killServer('Kafka'), killServer('Postgres')];
  return [...random.shuffled([...hands, overload, scale(random.pick(SERVICES)), rollingRestart]).flat(), rewind];
}

/** Fifty faults. The rewind is in the second half, when there is much to repeat. */
export function longDeck(random) {
  const half = (freezeMs, more) =>
    random
      .shuffled([
        ...SERVICES.flatMap((service) => [kill([service]), kill([service])]),
        ...freezeMs.flatMap((ms) => SERVICES.map((service) => freeze([service], ms))),
        ...[killServer('Kafka'), killServer('Postgres'), killServer('Postgres'), scale(random.pick(SERVICES))],
        ...more,
      ])
      .flat();
  return [
    ...half([2000, 6000], [overload, rollingRestart]),
    ...half([LONG_FREEZE_MS], [kill(['executor']), kill(['resolver']), rewind]),
  ];
}
