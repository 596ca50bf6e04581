// Writes the client's types from the OpenAPI document of the built server. With --check it only tells if they are stale.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';

const FILE = 'libs/client/src/api.generated.ts';
const HEAD = '// Written by `npm run client:types` from the OpenAPI document. Do not edit.\n';

const document = execFileSync(process.execPath, ['bin/morrow.js', 'openapi'], { encoding: 'utf8', maxBuffer: 2 ** 26 });
const options = {
  rootTypes: true,
  rootTypesNoSchemaPrefix: true,
  rootTypesKeepCasing: true,
  defaultNonNullable: false,
  emptyObjectsUnknown: true,
};
const text = HEAD + astToString(await openapiTS(JSON.parse(document), options));

if (!process.argv.includes('--check')) {
  writeFileSync(FILE, text);
} else if (readFileSync(FILE, 'utf8') !== text) {
  console.error(`${FILE} is stale. Run: npm run client:types`);
  process.exit(1);
}
