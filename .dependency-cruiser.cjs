// Refuses circles of imports, those of types included. ESLint guards which project may import which.
module.exports = {
  forbidden: [
    { name: 'no-circle-of-files', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'no-circle-of-folders',
      severity: 'error',
      scope: 'folder',
      from: { path: '^(apps|libs)/[^/]+/src/[^/]+$' },
      to: { circular: true, path: '^(apps|libs)/[^/]+/src/[^/]+$' },
    },
  ],
  options: { tsPreCompilationDeps: true, includeOnly: '^(apps|libs)/[^/]+/src/', exclude: '\\.(spec|fixture)\\.ts$' },
};
