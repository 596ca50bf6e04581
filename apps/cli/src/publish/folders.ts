import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** At any depth, and through links, of which a mounted ConfigMap consists. */
export function documentsIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (isFolder(path)) return documentsIn(path);
    return /\.(ya?ml|json)$/i.test(name) ? [path] : [];
  });
}
