import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { build } from 'esbuild';
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { promisify } from 'node:util';

let folder: string;

beforeAll(async () => {
  // Inside node_modules, so that the bundle finds the libraries that are loaded on first use.
  await mkdir('node_modules/.cache', { recursive: true });
  folder = await mkdtemp('node_modules/.cache/time-cases-');
  const entryPoints = ['libs/time/src/cases.fixture.ts'];
  await build({
    entryPoints,
    outfile: `${folder}/play.mjs`,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
});

afterAll(() => rm(folder, { recursive: true, force: true }));

async function playIn(TZ: string, LC_ALL: string) {
  const { stdout } = await promisify(execFile)(process.execPath, [`${folder}/play.mjs`], { env: { TZ, LC_ALL } });
  return JSON.parse(stdout);
}

it('answers every case alike, whatever the zone and locale of the host', async () => {
  const hosts = await Promise.all([
    playIn('UTC', 'C'),
    playIn('America/Los_Angeles', 'ar_EG.UTF-8'),
    playIn('Pacific/Chatham', 'th_TH.UTF-8'),
  ]);
  expect(hosts.map((host) => host.hostOffset)).toEqual([0, 480, -825]);
  for (const host of hosts) {
    expect(host.wrong).toEqual([]);
    expect(host.played).toBeGreaterThan(500);
    expect(host.holidays).toEqual(hosts[0].holidays);
  }
}, 180_000);
