// Loaded into a Morrow process ahead of its own code. SIGUSR2 starts the profiler, and the next one stops it.
import { renameSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { join } from 'node:path';

const answerFile = join(process.env.BENCH_FOLDER, `${process.pid}.answer`);
let session;

async function toggle() {
  if (session) {
    const { profile } = await session.post('Profiler.stop');
    session.disconnect();
    session = undefined;
    return JSON.stringify(profile);
  }
  session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  return '';
}

process.on('SIGUSR2', async () => {
  writeFileSync(`${answerFile}.part`, await toggle());
  renameSync(`${answerFile}.part`, answerFile);
});
