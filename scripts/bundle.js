// Bundles what tsc emitted, since esbuild cannot write the decorator metadata that Nest injects by.
// Chunks are named by their content and old ones stay, so a running server can still load its own; --clean removes them.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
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

// The client is one file with the libraries that it uses, so that it imports no package. Its declarations name none.
for (const [format, folder] of [
  ['esm', 'dist/client'],
  ['cjs', 'dist/client/cjs'],
]) {
  cpSync('libs/client/dist', folder, { recursive: true, filter: (path) => !/\.(js|tsbuildinfo)$/.test(path) });
  const entryPoints = ['libs/client/dist/index.js'];
  await build({ entryPoints, outdir: folder, bundle: true, format, platform: 'node', target: 'node20' });
}
writeFileSync('dist/client/cjs/package.json', '{ "type": "commonjs" }\n');
