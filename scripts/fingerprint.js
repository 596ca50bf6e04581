import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

function linesOf(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(path)
    .filter((name) => !/^(dist|node_modules)$|\.(spec|fixture)\.ts$/.test(name))
    .flatMap((name) => linesOf(join(path, name)));
}

/** Names, sizes and times of the source files, so that a removed or restored file counts as a change too. */
export const fingerprint = (paths) => paths.flatMap(linesOf).join('\n');
