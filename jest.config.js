const shared = {
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  modulePathIgnorePatterns: ['<rootDir>/.nx', '<rootDir>/.cache'],
  testEnvironmentOptions: { customExportConditions: ['source', 'node', 'node-addons'] },
  // CommonJS packages require() these ES modules, which Jest cannot do before Node 24.9.
  transformIgnorePatterns: ['^(?!.*/node_modules/(path-to-regexp|cookie|content-disposition)/).*/node_modules/'],
  transform: {
    '\\.[jt]s$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
        },
      },
    ],
  },
};

export default {
  testTimeout: 60_000,
  projects: [
    {
      ...shared,
      displayName: 'unit',
      testMatch: ['<rootDir>/{apps,libs}/*/src/**/*.spec.ts'],
      testPathIgnorePatterns: ['\\.cluster\\.spec\\.ts$'],
    },
  ],
};
