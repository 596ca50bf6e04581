import { fileURLToPath } from 'node:url';

// Whatever the caller's environment says, React's development build must not be shipped.
process.env.NODE_ENV = 'production';
const { build } = await import('vite');
await build({ root: fileURLToPath(new URL('../apps/console', import.meta.url)), logLevel: 'warn' });
