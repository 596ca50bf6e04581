import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { addressOf } from './connect.js';

const MORROW_DATA = mkdtempSync(join(tmpdir(), 'morrow-connect-'));
writeFileSync(join(MORROW_DATA, 'api-key'), 'kept\n');
afterAll(() => rmSync(MORROW_DATA, { recursive: true }));

it.each([
  [{}, 'http://127.0.0.1:7070', 'kept'],
  [{ MORROW_HOST: '0.0.0.0', MORROW_PORT: '8080', MORROW_URL: ' ' }, 'http://127.0.0.1:8080', 'kept'],
  [{ MORROW_HOST: '::1' }, 'http://[::1]:7070', 'kept'],
  [{ MORROW_URL: 'http://localhost:1' }, 'http://localhost:1', 'kept'],
  [{ MORROW_URL: 'https://morrow.example', MORROW_API_KEY: 'given' }, 'https://morrow.example', 'given'],
])('finds the server and the key from %j', (variables, url, key) => {
  expect(addressOf({ MORROW_DATA, ...variables })).toEqual({ url, key });
});

it.each(['https://morrow.example', 'http://127.0.0.1.example', 'http://localhost.example'])(
  "keeps the data folder's key from %s",
  (MORROW_URL) => expect(() => addressOf({ MORROW_DATA, MORROW_URL })).toThrow('Set MORROW_API_KEY'),
);

it('says what is missing', () => {
  expect(() => addressOf({ MORROW_DATA: join(MORROW_DATA, 'none') })).toThrow('There is no key in');
  expect(() => addressOf({ MORROW_URL: 'localhost:7070' })).toThrow('MORROW_URL must give an address');
});
