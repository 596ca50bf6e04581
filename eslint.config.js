import nx from '@nx/eslint-plugin';
import ts from 'typescript-eslint';

const libraries = ['type:pure', 'type:lib', 'type:messaging'];
const depConstraints = [
  {
    sourceTag: 'type:pure',
    onlyDependOnLibsWithTags: ['type:pure'],
    bannedExternalImports: ['kafkajs', 'pg', 'typeorm', 'undici', '@nestjs/*'],
  },
  { sourceTag: 'type:lib', onlyDependOnLibsWithTags: libraries, bannedExternalImports: ['kafkajs'] },
  { sourceTag: 'type:messaging', onlyDependOnLibsWithTags: libraries },
  { sourceTag: 'type:service', onlyDependOnLibsWithTags: libraries, bannedExternalImports: ['kafkajs'] },
  { sourceTag: 'type:client', onlyDependOnLibsWithTags: ['type:pure'] },
  // It runs in the user's application, whose Nest may not be the one that Morrow installs.
  { sourceTag: 'type:nest', onlyDependOnLibsWithTags: ['type:client'], bannedExternalImports: ['*'] },
  { sourceTag: 'type:console', onlyDependOnLibsWithTags: ['type:client', 'type:pure'] },
  {
    sourceTag: 'type:cli',
    onlyDependOnLibsWithTags: [...libraries, 'type:service', 'type:client'],
    bannedExternalImports: ['kafkajs'],
  },
];

const source = ['{apps,libs}/*/src/**/*.{ts,tsx}'];
const tests = ['**/*.spec.ts', '**/*.fixture.ts'];

export default ts.config({ ignores: ['**/dist', '.nx', '.cache', '.morrow'] }, ts.configs.recommended, {
  files: source,
  ignores: [...tests, '**/*.generated.ts'],
  extends: [ts.configs.recommendedTypeChecked],
  plugins: { '@nx': nx },
  languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  rules: {
    '@nx/enforce-module-boundaries': ['error', { depConstraints, checkDynamicDependenciesExceptions: ['@morrow/.*'] }],
    'no-restricted-syntax': [
      'error',
      {
        selector:
          "Property[key.name='timeZone']:not([value.value='UTC']), MemberExpression[property.name=/^(setZone|IANAZone)$/]",
        message: "That would use the host's zone rules. Morrow ships its own: see findZone in @morrow/time.",
      },
    ],
    '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
  },
});
