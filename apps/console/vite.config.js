import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  base: './',
  resolve: { conditions: ['source', ...defaultClientConditions] },
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The page's policy allows no font in a data URL.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // "use client" in the libraries means something only to a server renderer.
    rolldownOptions: { onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning) },
    license: { fileName: 'licenses.md' },
  },
  server: { proxy: { '/v1': process.env.MORROW_URL ?? 'http://127.0.0.1:7070' } },
});
