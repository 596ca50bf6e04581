// npm runs this before it packs, and when it installs from git: both need a build. It also runs it after `npm ci`,
// which needs none, and after an install without the development packages, which cannot make one.
import { existsSync } from 'node:fs';

const { npm_command: command } = process.env;
const packs = command === 'pack' || command === 'publish';
if (packs || (command !== 'ci' && existsSync('node_modules/typescript'))) await import('./make-ready.js');
