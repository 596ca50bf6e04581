import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Morrow } from '@morrow/client';

type Variables = Readonly<Record<string, string | undefined>>;

const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/** A person is waiting, and can run the command again. */
const FEW_RETRIES = 2;

function localUrl(host = '127.0.0.1', port = '7070'): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The data folder's key opens the server that uses that folder, so it never goes to a MORROW_URL on another machine. */
export function addressOf(variables: Variables): { url: string; key: string } {
  const setting = (name: string): string | undefined => variables[name]?.trim() || undefined;
  const named = setting('MORROW_URL');
  const url = named ?? localUrl(setting('MORROW_HOST'), setting('MORROW_PORT'));
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error(
      `${named ? 'MORROW_URL' : 'MORROW_HOST and MORROW_PORT'} must give an address such as ${localUrl()}.`,
    );
  }
  const { hostname, username, password } = new URL(url);
  if (username || password) throw new Error('MORROW_URL takes no user or password. Put the key in MORROW_API_KEY.');
  const key = setting('MORROW_API_KEY');
  if (key) return { url, key };
  if (named && !LOOPBACK.test(hostname)) throw new Error(`Set MORROW_API_KEY to a key of the server at ${hostname}.`);
  const file = join(resolve(setting('MORROW_DATA') ?? '.morrow'), 'api-key');
  if (!existsSync(file)) {
    throw new Error(`There is no key in ${file}. Set MORROW_API_KEY, or MORROW_DATA to the folder of morrow serve.`);
  }
  return { url, key: readFileSync(file, 'utf8').trim() };
}

export const connect = (retries = FEW_RETRIES): Morrow => new Morrow({ ...addressOf(process.env), retries });
