import { readFileSync } from 'node:fs';
import { Api } from '../test/stack/api.js';

export async function publishExample(url, key) {
  const yaml = readFileSync('examples/hello.yaml', 'utf8');
  await new Api(url, key).ok('PUT', '/v1/workflows/hello?publish=true', yaml, { 'content-type': 'application/yaml' });
}

/** `shownKey` goes in the sign-in link; `variables` are those that the example needs to find this server. */
export function welcome({ url, keyPlace, shownKey, variables }) {
  const quoted = (value) => (/^[\w@%+=:,./-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`);
  const prefix = Object.entries(variables).map(([name, value]) => `${name}=${quoted(value)} `);
  console.log(`
  Morrow is running at ${url}

  Root key   ${keyPlace}
  Console    ${url}/${shownKey ? `#key=${shownKey}` : ''}
  API        ${url}/docs

  To see a delayed action fire (examples/hello.yaml), paste this into another terminal in this folder:

    ${prefix.join('')}node examples/hello.js

  Ctrl-C stops it.
`);
}
