// A fault is `{ kind, target?, inflict(world) }`. It resolves once it is over: all that it ended is up and ready again.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { BIN, SERVICES, until } from '../stack/index.js';
import { flood } from './flood.js';
import { rewindGroups } from './groups.js';

const REPLICAS = 2;
/** Longer than a consumer's session, an executor's lease and Postgres's patience with an idle transaction. */
const LONG_FREEZE_MS = 21_000;
const STOP_MS = 90_000;

const each = (items, work) => Promise.all(items.map(work));
const targetOf = (services) => (services.length === 1 ? services[0] : 'each service');
const oneOfEach = ({ stack, random }, services) => services.map((service) => random.pick(stack.of(service)));

async function stopCleanly(morrow) {
  const tooLong = sleep(STOP_MS, 'still running', { ref: false });
  assert.equal(await Promise.race([morrow.kill('SIGTERM'), tooLong]), 0, `${morrow.name} did not stop cleanly.`);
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

const killBroker = {
  kind: 'kill -9 of a broker',
  async inflict({ servers, random }) {
    const broker = random.pick(servers.brokers);
    await broker.kill();
    await sleep(1000);
    await broker.start();
  },
};

/** No fault that needs all three can follow. */
const loseBroker = {
  kind: 'a broker lost for good',
  inflict: ({ servers, random }) => random.pick(servers.brokers).stop(),
};

const killPostgres = {
  kind: 'kill -9 of Postgres',
  async inflict({ servers }) {
    await servers.postgres.kill();
    await sleep(1000);
    await servers.postgres.start();
    await servers.untilStandbyFollows();
  },
};

const failOver = { kind: 'failover of Postgres', inflict: ({ servers }) => servers.failOver(() => sleep(1000)) };

/** The WAL is on the same disk, so Postgres may also end. */
const fullDisk = {
  kind: "Postgres's disk full",
  async inflict({ servers }) {
    const { postgres } = servers;
    const before = postgres.output.length;
    await until(
      'the disk is full',
      () => {
        postgres.disk.fill(0);
        return postgres.output.includes('No space left on device', before);
      },
      { everyMs: 500 },
    );
    await sleep(4000);
    postgres.disk.makeRoom();
    await until('Postgres is back', () => (postgres.running ? postgres.answers() : postgres.start()));
    await servers.untilStandbyFollows();
  },
};

/** The links that a fault of the network strikes. */
const LINKS = {
  'one broker': ({ servers, random }) => [random.pick(servers.kafkaLinks)],
  Kafka: ({ servers }) => servers.kafkaLinks,
  'Postgres, for a replica of each service': (world) =>
    oneOfEach(world, SERVICES).map((morrow) => world.servers.postgresLinks.get(morrow)),
  Postgres: ({ servers }) => [...servers.postgresLinks.values()],
  all: ({ servers }) => [...servers.kafkaLinks, ...servers.postgresLinks.values()],
};

/** `holdUntil` is given the end of the fault, and says when a piece of data may pass. */
const holdUp = (kind, target, ms, holdUntil) => ({
  kind,
  target,
  async inflict(world) {
    const [links, over] = [LINKS[target](world), sleep(ms)];
    for (const link of links) link.hold = () => holdUntil(over);
    await over;
    for (const link of links) link.hold = undefined;
  },
});

/** What was sent meanwhile arrives afterwards, as TCP would have it. */
const cutOff = (target, ms) => holdUp(`network cut for ${ms / 1000} s`, target, ms, (over) => over);
const slowDown = (target, ms) => holdUp(`network 150 ms slow for ${ms / 1000} s`, target, ms, () => sleep(150));

const drop = (how) => (target) => ({
  kind: `connections ${how === 'reset' ? 'reset' : 'silently dropped'}`,
  target,
  inflict: (world) => LINKS[target](world).forEach((link) => link[how]()),
});
const [reset, silence] = [drop('reset'), drop('silence')];

const overload = {
  kind: 'SIGSTOP of Kafka under a flood',
  async inflict({ servers, stack, notes }) {
    for (const broker of servers.brokers) broker.pause();
    try {
      const options = { connections: 100, eventsInEach: 8, warmMib: 400 };
      notes.push({ flood: await flood(stack.of('ingest')[0], stack.key, options) });
    } finally {
      for (const broker of servers.brokers) broker.resume();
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

/** From the build that the processes were started with to this one, by the steps of the changelog. */
export const upgrade = {
  kind: 'upgrade',
  async inflict({ stack }) {
    await each(stack.processes, stopCleanly);
    for (const { args } of stack.processes) args[0] = BIN;
    await stack.start();
  },
};

const scale = (service) => [scaleUp(service), scaleDown(service)];

/** Nearly every kind once. The rewind comes last, when there is most to repeat. */
export function shortDeck(random) {
  const hands = [kill(SERVICES), freeze(SERVICES, LONG_FREEZE_MS), overload, scale(random.pick(SERVICES))];
  const ofServers = [failOver, fullDisk, slowDown('all', 3000), cutOff('all', 3000), silence('all')];
  return [...random.shuffled([...hands, ...ofServers]).flat(), loseBroker, rewind];
}

/** Fifty faults. The last few are with two brokers, and the rewind is among them, when there is most to repeat. */
export function longDeck(random) {
  const someService = () => [random.pick(SERVICES)];
  const withThree = [
    ...SERVICES.flatMap((service) => [kill([service]), kill([service]), freeze([service], random.pick([2000, 6000]))]),
    ...[freeze(someService(), LONG_FREEZE_MS), freeze(SERVICES, LONG_FREEZE_MS)],
    ...[killBroker, killBroker, killPostgres, killPostgres, failOver, failOver, failOver, fullDisk, fullDisk],
    ...Object.keys(LINKS).flatMap((target) => [cutOff(target, random.pick([3000, LONG_FREEZE_MS])), silence(target)]),
    ...[slowDown('Kafka', 8000), slowDown('Postgres', 8000), reset('Kafka'), reset('Postgres'), reset('all')],
    ...[overload, rollingRestart, scale(random.pick(SERVICES))],
  ];
  return [...random.shuffled(withThree).flat(), loseBroker, kill(someService()), failOver, rewind, kill(SERVICES)];
}
