import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sql } from '../../stack/postgres.js';
import { until } from '../../stack/until.js';

const FOLDER = '.cache/bench/profiles';
const TOP_STATEMENTS = `
  select round(total_exec_time)::int as ms, calls::int, rows::int, round(wal_bytes / 1024)::int as "walKb", query
  from pg_stat_statements where query not like '%pg_stat_statements%' order by total_exec_time desc limit 40`;

/** Runs `work` under V8's profiler and pg_stat_statements. Both are kept in full, and their tops are printed. */
export async function profiled(system, phase, work) {
  const { postgres } = system;
  await toggle(system);
  if (postgres) await sql(postgres.url, 'select pg_stat_statements_reset()');
  const result = await work();
  const profiles = await toggle(system);

  const stem = join(FOLDER, `${system.name}.${phase}`);
  mkdirSync(FOLDER, { recursive: true });
  const [short, full] = [[], []];
  for (const [name, text] of profiles) {
    writeFileSync(`${stem}.${name}.cpuprofile`, text);
    const times = timesOf(JSON.parse(text));
    short.push(...summary(name, times, profiles.length > 1 ? 5 : 14));
    full.push(...summary(name, times, 60), '  with callees:', ...top(times.total, 80));
  }
  const statements = (postgres ? await sql(postgres.url, TOP_STATEMENTS) : []).map(
    ({ ms, calls, rows, walKb, query }) =>
      `${String(ms).padStart(8)} ms  ${calls} calls, ${rows} rows, ${walKb} KB WAL: ${query.replace(/\s+/g, ' ')}`,
  );
  if (postgres) short.push('Postgres', ...statements.slice(0, 8).map((line) => line.slice(0, 170)));
  writeFileSync(`${stem}.txt`, [...full, 'Postgres', ...statements].join('\n'));
  console.error([`\n== ${stem}.txt`, ...short, ''].join('\n'));
  return result;
}

function toggle({ pids, folder }) {
  return Promise.all(
    Object.entries(pids).map(async ([name, pid]) => {
      const file = join(folder, `${pid}.answer`);
      process.kill(pid, 'SIGUSR2');
      await until(`the profiler of ${name} answers`, () => existsSync(file), { everyMs: 10 });
      const text = readFileSync(file, 'utf8');
      rmSync(file);
      return [name, text];
    }),
  );
}

/** Milliseconds by function (its own, and with its callees) and by package, without the profiler's own. */
function timesOf({ nodes, samples, timeDeltas }) {
  const [byNode, own, total, packages] = [new Map(), new Map(), new Map(), new Map()];
  const add = (map, key, ms) => map.set(key, (map.get(key) ?? 0) + ms);
  samples.forEach((id, index) => add(byNode, id, timeDeltas[index] / 1000));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  function visit({ id, callFrame: { functionName, url, lineNumber }, children = [] }, callers) {
    if (functionName === '(idle)' || url.startsWith('node:inspector')) return 0;
    const name = `${functionName || '(anonymous)'} ${url && `${basename(url)}:${lineNumber + 1}`}`;
    const library = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1];
    const other = url.startsWith('file:')
      ? 'morrow'
      : url
        ? 'node'
        : functionName.startsWith('(')
          ? functionName
          : 'native';
    let ms = byNode.get(id) ?? 0;
    add(own, name, ms);
    add(packages, library ?? other, ms);
    for (const child of children) ms += visit(byId.get(child), [...callers, name]);
    if (!callers.includes(name)) add(total, name, ms);
    return ms;
  }
  return { busyMs: visit(nodes[0], []), own, total, packages };
}

const largest = (map, count) => [...map].sort((a, b) => b[1] - a[1]).slice(0, count);
const top = (map, count) => largest(map, count).map(([name, ms]) => `${ms.toFixed(0).padStart(8)} ms  ${name}`);

function summary(name, { busyMs, own, packages }, count) {
  const shares = largest(packages, 8).map(([part, ms]) => `${part} ${Math.round((100 * ms) / busyMs)}%`);
  return [`${name}: busy for ${Math.round(busyMs)} ms: ${shares.join(', ')}`, ...top(own, count)];
}
