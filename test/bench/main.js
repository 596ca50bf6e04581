import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { burst, flood, idle, lateness, warmUp } from './measure/firing.js';
import { scale } from './measure/scale.js';
import { sustained } from './measure/sustained.js';
import { readOptions } from './options.js';
import { plot } from './report/plot.js';
import { tables } from './report/tables.js';
import { readResults, Results } from './results.js';
import { startChild } from './rig/child.js';
import { Rig } from './rig/rig.js';
import { Servers } from './rig/servers.js';
import { describe, SYSTEMS } from './systems/catalogue.js';

const options = readOptions();
const wants = (name) => options.only.includes(name);

function installPeers() {
  const here = (path) => new URL(path, import.meta.url);
  const [lock, stamp] = [readFileSync(here('package-lock.json'), 'utf8'), here('node_modules/.installed')];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  console.error('Installing the other systems…');
  const words = 'ci --prefix . --ignore-scripts --no-audit --no-fund --loglevel=error'.split(' ');
  execFileSync('npm', words, { cwd: here('.'), stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, lock);
}

/** The chosen systems, or else the usual ones, as far as they are of the `kinds` that a measurement suits. */
function systemsFor(usual, kinds) {
  const chosen = (options.systems ?? usual).filter((name) => kinds.includes(SYSTEMS[name].kind));
  if (!chosen.length)
    throw new Error(`None of the systems suits this measurement, which needs: ${kinds.join(' or ')}.`);
  return chosen.flatMap((name) =>
    options.against && SYSTEMS[name].kind === 'morrow' ? [name, `${name}@other`] : name,
  );
}

/** The visits to make, in order. Each is a system's name and what to do with it once it is warm. */
function plan() {
  const visits = [];
  const once = (name, measure) => async (rig, keep) => keep(name, await measure(rig));
  if (['burst', 'lateness'].some(wants)) {
    const names = systemsFor(Object.keys(SYSTEMS), ['morrow', 'peer']);
    const storeRates = new Map();
    const round = async (rig, keep) => {
      // A warm-up underrates how fast a load is stored, and so leaves a longer wait than an earlier round does.
      rig.storeRate = storeRates.get(rig.description.name) ?? rig.storeRate;
      if (wants('burst')) keep('burst', await burst(rig));
      storeRates.set(rig.description.name, rig.storeRate);
      if (wants('lateness')) keep('lateness', await lateness(rig));
    };
    // Every other round goes backwards, so that no system always follows the same one.
    for (let n = 0; n < options.rounds; n++)
      visits.push(...(n % 2 ? names.toReversed() : names).map((name) => [name, round]));
  }
  const add = (usual, kinds, work) => visits.push(...systemsFor(usual, kinds).map((name) => [name, work]));
  if (wants('idle')) add(['morrow-five', 'morrow-postgres'], ['morrow', 'peer'], once('idle', idle));
  if (wants('sustained'))
    add(
      ['morrow-postgres', 'morrow-kafka', 'graphile-worker', 'dbos'],
      ['morrow', 'peer'],
      once('sustained', sustained),
    );
  if (wants('scale')) {
    add(['morrow-five'], ['morrow'], async (rig, keep) => {
      for await (const stage of scale(rig)) keep('scale', stage);
    });
  }
  if (wants('flood')) add(['morrow-five'], ['morrow'], once('flood', flood));
  return visits;
}

async function measure() {
  const visits = plan();
  if (visits.some(([name]) => describe(name).kind === 'peer')) installPeers();
  const results = new Results(options.profile ? undefined : options.results);
  const servers = new Servers(options);
  const receiver = await startChild(new URL('rig/receiver.process.js', import.meta.url), [options.work]);
  let rig;
  const stop = async () => {
    await rig?.close();
    await Promise.all([servers.stop(), receiver.stop()]);
  };
  let stopping;
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => (stopping ??= stop().then(() => process.exit(1))));

  for (const [name, work] of visits) {
    const say = (text) => console.error(`${String(Math.round(process.uptime())).padStart(5)} s  ${name} ${text}`);
    const keep = (measurement, value) => {
      results.add(name, measurement, value);
      const figures = Object.entries(value).filter(([, figure]) => typeof figure === 'number');
      say(`${measurement}: ${figures.map((entry) => entry.join(' ')).join(', ')}`);
    };
    rig = new Rig(describe(name), { options, servers, receiver });
    try {
      await rig.open();
      await warmUp(rig);
      await work(rig, keep);
    } catch (error) {
      await stopping;
      say(`failed: ${error.stack}${error.cause ? `\n${error.cause}` : ''}`);
      process.exitCode = 1;
    }
    await stopping;
    const complaints = rig.system?.complaints() ?? [];
    if (complaints.length) say(`logged ${complaints.length} warnings, the last: ${complaints.at(-1).slice(0, 600)}`);
    await rig.close();
    results.add(name, `faults of ${options.only.toSorted()}`, await receiver.call('faults'));
  }
  await stop();
  console.log(tables(results));
}

function report() {
  const results = readResults(options.results);
  if (!results.machine) throw new Error(`There are no results in ${options.results} yet.`);
  console.log(tables(results));
  mkdirSync(dirname(options.plot), { recursive: true });
  writeFileSync(options.plot, plot(results));
}

try {
  await (options.report ? report() : measure());
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
