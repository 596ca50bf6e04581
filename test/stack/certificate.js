import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK } from './ports.js';

/** For loopback: `{ file, cert, key }`. Each is its own authority, so trusting one trusts no other. */
export function makeCertificate(folder, name) {
  const [file, keyFile] = [join(folder, `${name}.pem`), join(folder, `${name}.key`)];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`.split(' ');
  const more = ['-addext', `subjectAltName=IP:${LOOPBACK}`, '-out', file, '-keyout', keyFile];
  execFileSync('openssl', [...request, ...more], { stdio: 'pipe' });
  return { file, cert: readFileSync(file, 'utf8'), key: readFileSync(keyFile, 'utf8') };
}
