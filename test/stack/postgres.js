import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort, LOOPBACK } from './ports.js';
import { ServerProcess, temporaryFolder } from './server-process.js';
import { until } from './until.js';

export const MOST_CONNECTIONS = 300;

/** One statement on a connection of its own; resolves with the rows. */
export async function sql(url, text, values) {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 30_000 });
  // A lost connection also fails the call under way, which is where the caller hears of it.
  client.on('error', () => {});
  try {
    await client.connect();
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

function binaries() {
  const folder = spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim();
  if (folder && existsSync(join(folder, 'initdb'))) return folder;
  throw new Error('Postgres needs a Docker engine, or its server binaries, 15 or later (apt-get install postgresql).');
}

/** Postgres refuses to run as root. */
function account() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return { uid: id('-u'), gid: id('-g') };
}

/**
 * `settings` are further server settings, by name. Its data lies within the folder `parent`. With `standbyOf`, the URL of
 * another, it is a copy of that one and follows it.
 */
export async function startLocalPostgres(settings = {}, { parent, standbyOf } = {}) {
  const bin = binaries();
  const folder = temporaryFolder('postgres');
  const data = join(parent ?? folder, basename(folder));
  const owner = account();
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder };
  const run = (program, words, ...more) =>
    promisify(execFile)(join(bin, program), ['-D', data, '--no-sync', ...words.split(' '), ...more], options);
  const password = standbyOf ? new URL(standbyOf).password : randomBytes(12).toString('hex');
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  if (standbyOf) await run('pg_basebackup', '--checkpoint fast --write-recovery-conf --no-manifest -d', standbyOf);
  else await run('initdb', '-U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-locale');

  const port = await freePort();
  const url = `postgres://postgres:${password}@${LOOPBACK}:${port}/postgres`;
  const all = {
    port,
    listen_addresses: LOOPBACK,
    unix_socket_directories: '',
    max_connections: MOST_CONNECTIONS,
    ...settings,
  };
  const server = new PostgresProcess({
    name: 'Postgres',
    command: join(bin, 'postgres'),
    args: ['-D', data, ...Object.entries(all).flatMap((entry) => ['-c', entry.join('=')])],
    options,
    logFile: join(folder, 'log'),
    answers: () => sql(url, 'select 1'),
  });
  async function stop() {
    await server.kill('SIGQUIT');
    for (const path of [data, folder]) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
  return Object.assign(await server.start(), { url, port, stop });
}

class PostgresProcess extends ServerProcess {
  /** After kill -9 the old backends hold the shared memory for a moment, and a new server exits until they go. */
  start() {
    return until('Postgres starts', () => super.start(), { timeoutMs: 30_000, everyMs: 200 });
  }
}
