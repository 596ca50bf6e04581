// Installs and builds whatever is missing or stale. It runs before any package is installed, so it imports none.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fingerprint } from './fingerprint.js';

const STAMP = '.cache/built';
const SOURCES = ['apps', 'libs', 'scripts', 'package.json', 'package-lock.json', 'nx.json', 'tsconfig.base.json'];

/** Shows its output only if it fails. */
function npm(words) {
  const { status, stdout, stderr } = spawnSync(`npm ${words}`, { shell: true, maxBuffer: 2 ** 26 });
  if (status === 0) return;
  console.error(`${stdout}${stderr}`);
  process.exit(status ?? 1);
}

const packagesOf = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});

function isInstalled() {
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) =>
      !path.startsWith('node_modules/') || optional || (installed[path] && installed[path].version === version),
  );
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Morrow needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

if (!isInstalled()) {
  console.error('Installing packages…');
  npm('ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
}

const sources = fingerprint(SOURCES);
if (!existsSync('dist/main.js') || !existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sources) {
  console.error('Building…');
  npm('run --silent build');
  mkdirSync('.cache', { recursive: true });
  writeFileSync(STAMP, sources);
}
