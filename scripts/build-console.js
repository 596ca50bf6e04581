// Builds the console into dist/console, unless it is already there and its sources are unchanged.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fingerprint } from './fingerprint.js';

const STAMP = '.cache/console-built';
const sources = fingerprint(['apps/console', 'libs/client', 'package-lock.json']);

if (!existsSync('dist/console/index.html') || !existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sources) {
  // Whatever the caller's environment says, React's development build must not be shipped.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({ root: 'apps/console', logLevel: 'warn' });
  mkdirSync('.cache', { recursive: true });
  writeFileSync(STAMP, sources);
}
