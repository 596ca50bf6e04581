import { execFileSync } from 'node:child_process';
import { rmSync, statfsSync } from 'node:fs';
import { temporaryFolder } from './server-process.js';

const MB = 2 ** 20;
const asRoot = (...words) => execFileSync(process.getuid() === 0 ? 'env' : 'sudo', words);
const mounted = new Set();
process.on('exit', () => mounted.forEach((disk) => disk.remove()));

/** A file system of the caller's own, in memory, which can be made full. */
export function mountDisk(sizeMb) {
  const folder = temporaryFolder('disk');
  const resize = (bytes) => void asRoot('mount', '-o', `remount,size=${bytes}`, folder);
  asRoot('mount', '-t', 'tmpfs', '-o', `size=${sizeMb}m,mode=1777`, 'tmpfs', folder);
  const disk = {
    folder,
    fill(leaveMb) {
      const { blocks, bfree, bsize } = statfsSync(folder);
      resize((blocks - bfree) * bsize + leaveMb * MB);
    },
    makeRoom: () => resize(sizeMb * MB),
    remove() {
      mounted.delete(disk);
      asRoot('umount', '--lazy', folder);
      rmSync(folder, { recursive: true });
    },
  };
  mounted.add(disk);
  return disk;
}
