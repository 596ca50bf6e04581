// Each scenario takes `{ seed, long, rate, rest, from, say, withStack, postgres }`, throws when a promise is broken, and gives its figures.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import pg from 'pg';
import { runMorrow, SERVICES, sql, until } from '../stack/index.js';
import { check } from './checker.js';
import { kill, longDeck, shortDeck, upgrade } from './faults.js';
import { flood, publishFloodWorkflow } from './flood.js';
import { demandForgeriesCaught } from './forgeries.js';
import { randomOf } from './random.js';
import { ReplicatedServers } from './servers.js';
import { summarise } from './summary.js';
import { runTrial } from './trial.js';

function demandClean(evidence) {
  const violations = check(evidence);
  if (violations.length === 0) return summarise(evidence);
  const lines = violations.slice(0, 20).map(({ rule, job = '', detail }) => `  ${rule}: ${job} ${detail}`);
  throw Object.assign(new Error(`${violations.length} violations\n${lines.join('\n')}`), { evidence });
}

/** Two replicas of each service, of the build `bin` if that is given. */
async function onCluster({ seed, long, say, withStack }, trial, bin) {
  const servers = await ReplicatedServers.start({ isBrief: !long });
  async function prepare(morrow) {
    if (bin) morrow.args[0] = bin;
    await servers.link(morrow);
  }
  return withStack({ mode: 'cluster', replicas: 2, servers, prepare }, async (stack) =>
    demandClean(await runTrial(stack, { seed, servers, say, ...trial })),
  ).finally(() => servers.stop());
}

function cluster(options) {
  const random = randomOf(options.seed, 'faults');
  return onCluster(
    options,
    options.long
      ? { faults: longDeck(random), perSecond: Number(options.rate), leastRuns: 135_000, restMs: options.rest * 1000 }
      : { faults: shortDeck(random), perSecond: 25, leastRuns: 0, restMs: 2000 },
  );
}

/** The older build is killed first, so that it leaves work half done. */
function upgradeUnderLoad(options) {
  assert(options.from, 'Give the build of 0.1.0 to upgrade from, as --from OLDER/bin/morrow.js.');
  const faults = [kill(SERVICES), upgrade, kill(SERVICES)];
  const trial = { faults, perSecond: 160, leastRuns: 15_000, restMs: 4000, isOld: true };
  return onCluster(options, trial, resolve(options.from));
}

async function demandRivalRefused({ env }) {
  const { code, stderr } = await runMorrow(['serve'], { env: { ...env, MORROW_PORT: '0' } });
  assert.equal(code, 1, `A second process ended with ${code}: ${stderr}`);
  assert.match(stderr, /Another Morrow process is using/);
}

/** The rival comes after the kills, so the lock that refuses it is one that was taken over from a dead process. */
const oneProcess =
  (mode) =>
  async ({ seed, long, say, withStack, postgres }) =>
    withStack({ mode, servers: { postgres: mode === 'postgres' && (await postgres()) } }, async (stack) => {
      const kills = Array(long ? 10 : 3).fill(kill(['executor'], 'the only process'));
      const faults = [...kills, { kind: 'second process', inflict: () => demandRivalRefused(stack) }];
      const size = { perSecond: long ? 100 : 20, leastRuns: 500, restMs: 3000 };
      const evidence = await runTrial(stack, { seed, say, faults, ...size });
      const figures = demandClean(evidence);
      demandForgeriesCaught(evidence);
      return figures;
    });

/** The resolver takes one event in ten for a duplicate, and forgets all the others at once. */
const BREAK_RESOLVER = `
  insert into resolver.seen (digest, at)
    select left(encode(sha256(('default/5/chaosjob-' || n)::bytea), 'hex'), 32)::uuid, extract(epoch from now()) * 1000
    from generate_series(7, 100000, 10) n;
  create function forget() returns trigger language plpgsql as
    $$ begin delete from resolver.seen where digest = new.digest; return null; end $$;
  create trigger forget after insert on resolver.seen for each row execute function forget();`;

const brokenConsumer = async ({ seed, say, withStack, postgres }) =>
  withStack({ mode: 'postgres', servers: { postgres: await postgres() } }, async (stack) => {
    await sql(stack.env.DATABASE_URL, BREAK_RESOLVER);
    const isDropped = ({ id }) => id.endsWith('7');
    const evidence = await runTrial(stack, {
      seed,
      say,
      faults: [],
      perSecond: 100,
      leastRuns: 600,
      isDropped,
      isOld: true,
    });
    const violations = check(evidence);
    const blamed = (rule) => new Set(violations.filter((found) => found.rule === rule).map(({ job }) => job));
    const [lost, repeated] = [blamed('lost'), blamed('repeated')];
    const dropped = new Set(evidence.jobs.filter(isDropped).map(({ id }) => id));
    assert.deepEqual(lost, dropped, 'The checker must name exactly the dropped events.');
    assert(repeated.size > 0, 'The checker missed the events that were applied twice.');
    return { runs: evidence.jobs.length, lost: lost.size, repeated: repeated.size };
  });

/** Less than the backlog that the flood leaves, so a process that kept it in memory would die. */
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=240' };

/** Postgres answers, but a lock on one table keeps the resolver from applying any event. */
const stall = async ({ say, withStack, postgres }) =>
  withStack(
    { mode: 'postgres', servers: { postgres: await postgres() }, env: SMALL_HEAP },
    async ({ api, env, key, processes }) => {
      const isLive = async () => (await api.call('GET', '/health/live')).status === 200;
      const patience = { timeoutMs: 300_000, everyMs: 500 };
      await publishFloodWorkflow(api);
      await api.publish('nap', [{ id: 'note', delay: '30 days', log: 'Awake' }]);
      await api.send({ type: 'nap' });
      const [nap] = await api.untilWaits({ workflow: 'nap' });
      assert(await isLive());
      const blocker = new pg.Client(env.DATABASE_URL);
      await blocker.connect();
      let figures;
      try {
        await blocker.query('begin; lock table resolver.seen');
        figures = await flood(processes[0], key, { connections: 4, eventsInEach: 1000, warmMib: 150 });
        await api.ok('POST', `/v1/waits/${nap.id}/reschedule`, { for: '1 second' });
        const [napped] = await api.untilEnded({ workflow: 'nap' });
        assert.equal(napped.status, 'completed', 'A wait that listens for nothing must pass the backlog.');
        say('flooded; waiting for liveness to fail');
        await until('liveness fails', async () => !(await isLive()), patience);
      } finally {
        await blocker.end();
      }
      await until('liveness returns', isLive, patience);
      // This one is behind all the others, so once it has run the count is final.
      const last = { id: 'last', type: 'flood', data: { first: true } };
      await until('an event is accepted', () => api.send(last), patience);
      await until('the backlog is gone', async () => (await api.list('/v1/runs', { event: 'last' })).length, patience);
      const stored = (await api.list('/v1/runs', { workflow: 'flood' })).length - 1;
      const { 202: accepted, 503: unknown } = figures.statuses;
      assert(
        stored >= accepted && stored <= accepted + unknown,
        `${accepted} requests were accepted, and ${stored} ran.`,
      );
      return figures;
    },
  );

export const SCENARIOS = {
  cluster,
  embedded: oneProcess('embedded'),
  postgres: oneProcess('postgres'),
  'broken-consumer': brokenConsumer,
  stall,
  upgrade: upgradeUnderLoad,
};
