import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CREATE = `import { PGlite } from '@electric-sql/pglite'; await (await PGlite.create(process.argv[1])).close();`;

/** Made once for each version of PGlite. Of several who make it at once, the first to finish is kept. */
async function emptyDatabase() {
  const version = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies['@electric-sql/pglite'];
  const folder = join(ROOT, '.cache', `pglite-${version}`);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${randomUUID()}`;
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', CREATE, draft], { cwd: ROOT });
  try {
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
    rmSync(draft, { recursive: true });
  }
  return folder;
}

/** Gives a data folder a Postgres with no tables, since creating one is most of what a first start costs. */
export async function copyEmptyDatabase(data) {
  mkdirSync(data, { recursive: true, mode: 0o700 });
  cpSync(await emptyDatabase(), join(data, 'postgres'), { recursive: true });
}
