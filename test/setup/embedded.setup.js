import { freePort, LOOPBACK } from '../stack/ports.js';
import { startStack } from '../stack/stack.js';
import { atTeardown } from './teardown.js';

/** Starts the stack that the end-to-end tests share, and tells them where it is. */
export async function shareStack(mode) {
  // The test of mail starts its server on this port.
  const mail = { SMTP_URL: `smtp://${LOOPBACK}:${await freePort()}`, MORROW_MAIL_FROM: 'morrow@example.com' };
  const stack = await startStack({ mode, env: mail });
  atTeardown(() => stack.stop());
  const { url, key, env } = stack;
  const urls = stack.processes.map((morrow) => morrow.url);
  process.env[`MORROW_TEST_STACK_${mode}`] = JSON.stringify({ url, key, env, urls });
}

export default () => shareStack('embedded');
