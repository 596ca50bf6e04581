// `npm start`: `morrow serve`, with an example workflow and a word on what to try.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import './stop-with-npm.js';
import { publishExample, welcome } from './welcome.js';

const setting = (name) => process.env[name]?.trim() || undefined;

process.argv.splice(2, 0, 'serve');
await import('../bin/morrow.js');

if (!process.exitCode) {
  const folder = setting('MORROW_DATA') ?? '.morrow';
  const host = (setting('MORROW_HOST') ?? '127.0.0.1').replace(/^(0\.0\.0\.0|::)$/, '127.0.0.1');
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${setting('MORROW_PORT') ?? 7070}`;
  const givenKey = setting('MORROW_API_KEY');
  const keyFile = join(folder, 'api-key');
  const key = givenKey ?? readFileSync(keyFile, 'utf8').trim();

  // Only once, so that an example that was changed or deleted stays so.
  const marker = join(folder, 'example-loaded');
  if (!setting('DATABASE_URL') && !existsSync(marker)) {
    await publishExample(url, key);
    writeFileSync(marker, '');
  }
  welcome({
    url,
    keyPlace: givenKey ? 'MORROW_API_KEY' : keyFile,
    // A key that the operator chose may guard more than this folder, so it is not printed.
    shownKey: givenKey ? undefined : key,
    variables: {
      ...(url !== 'http://127.0.0.1:7070' && { MORROW_URL: url }),
      ...(folder !== '.morrow' && { MORROW_DATA: folder }),
    },
  });
}
