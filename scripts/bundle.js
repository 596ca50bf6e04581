// Bundles what tsc emitted, since esbuild cannot write the decorator metadata that Nest injects by.
// Chunks are named by their content and old ones stay, so a running server can still load its own; --clean removes them.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { build } from 'esbuild';

if (process.argv.includes('--clean')) rmSync('dist', { recursive: true, force: true });

const thirdPartyIsExternal = {
  name: 'third-party-is-external',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ kind, path }) =>
      kind === 'entry-point' || path.startsWith('@morrow/') ? undefined : { external: true },
    );
  },
};

await build({
  entryPoints: { main: 'apps/cli/dist/main.js' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  sourcemap: true,
  plugins: [thirdPartyIsExternal],
});

// Each library for users is one file that imports no package, and its declarations name none. The client is not copied
// into another, which takes the one of its own format: injection and instanceof go by the very class.
for (const [format, subfolder] of [
  ['esm', ''],
  ['cjs', '/cjs'],
]) {
  for (const name of ['client', 'nest']) {
    const [built, outdir] = [`libs/${name}/dist`, `dist/${name}${subfolder}`];
    const client = posix.relative(outdir, `dist/client${subfolder}/index.js`);
    const clientIsShared = {
      name: 'client-is-shared',
      setup: (bundler) => bundler.onResolve({ filter: /^@morrow\/client$/ }, () => ({ path: client, external: true })),
    };
    mkdirSync(outdir, { recursive: true });
    for (const file of readdirSync(built).filter((file) => file.endsWith('.d.ts'))) {
      const declarations = readFileSync(`${built}/${file}`, 'utf8');
      writeFileSync(`${outdir}/${file}`, declarations.replaceAll('@morrow/client', client));
    }
    const entryPoints = [`${built}/index.js`];
    await build({
      entryPoints,
      outdir,
      bundle: true,
      format,
      platform: 'node',
      target: 'node20',
      plugins: [clientIsShared],
    });
    if (format === 'cjs') writeFileSync(`${outdir}/package.json`, '{ "type": "commonjs" }\n');
  }
}
