import { createRequire } from 'node:module';

/** The bundle lies in dist/, beside the manifest. */
export const VERSION = (createRequire(import.meta.url)('../package.json') as { version: string }).version;
