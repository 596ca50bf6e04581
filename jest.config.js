import { availableParallelism } from 'node:os';

const shared = {
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  modulePathIgnorePatterns: ['<rootDir>/.nx', '<rootDir>/.cache'],
  testEnvironmentOptions: { customExportConditions: ['source', 'node', 'node-addons'] },
  // CommonJS packages require() these ES modules, which Jest cannot do before Node 24.9.
  transformIgnorePatterns: [
    '^(?!.*/node_modules/(path-to-regexp|cookie|content-disposition)/).*/node_modules/',
    '<rootDir>/test/(stack|setup)/',
  ],
  globalTeardown: '<rootDir>/test/setup/teardown.js',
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

/** The end-to-end tests are written once, and run against whichever stack the project sets up. */
const endToEnd = (displayName, mode) => ({
  ...shared,
  displayName,
  testMatch: ['<rootDir>/test/e2e/*.spec.ts'],
  // A test named *.embedded.spec.ts has nothing to do with a cluster.
  testPathIgnorePatterns: [`\\.(cluster${mode === 'cluster' ? '|embedded' : ''})\\.spec\\.ts$`],
  globals: { STACK_MODE: mode },
  globalSetup: `<rootDir>/test/setup/${mode}.setup.js`,
});

export default {
  testTimeout: 180_000,
  // Most tests spend their time waiting, so even two cores keep two workers busy. Those of real servers wait the most, for
  // sessions and leases to run out.
  maxWorkers: Math.max(process.argv.includes('e2e-cluster') ? 3 : 2, Math.floor(availableParallelism() / 2)),
  testSequencer: '<rootDir>/test/setup/sequencer.js',
  maxConcurrency: 20,
  projects: [
    {
      ...shared,
      displayName: 'unit',
      testMatch: ['<rootDir>/{apps,libs}/*/src/**/*.spec.ts'],
      testPathIgnorePatterns: ['\\.cluster\\.spec\\.ts$'],
    },
    {
      ...shared,
      displayName: 'browser',
      testMatch: ['<rootDir>/test/browser/*.spec.ts'],
      testPathIgnorePatterns: ['\\.cluster\\.spec\\.ts$'],
    },
    { ...shared, displayName: 'deploy', testMatch: ['<rootDir>/test/deploy/*.spec.ts'] },
    endToEnd('e2e', 'embedded'),
    endToEnd('e2e-cluster', 'cluster'),
    {
      ...shared,
      displayName: 'cluster',
      testMatch: ['<rootDir>/{apps,libs,test}/**/*.cluster.spec.ts'],
      globalSetup: '<rootDir>/test/setup/servers.setup.js',
    },
  ],
};
