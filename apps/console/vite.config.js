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
    rolldownOptions: {
      // "use client" in the libraries means something only to a server renderer.
      onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning),
      // Parts of Morrow's libraries need Node. The console uses none of those, and they are shaken out.
      external: /^node:/,
    },
    license: { fileName: 'licenses.md' },
  },
  server: { proxy: { '/v1': process.env.MORROW_URL ?? 'http://127.0.0.1:7070' } },
});
