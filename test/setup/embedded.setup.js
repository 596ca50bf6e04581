import { startStack } from '../stack/stack.js';
import { atTeardown } from './teardown.js';

/** Starts the stack that the end-to-end tests share, and tells them where it is. */
export async function shareStack(mode) {
  const stack = await startStack({ mode });
  atTeardown(() => stack.stop());
  const { url, key, env } = stack;
  const urls = stack.processes.map((morrow) => morrow.url);
  process.env[`MORROW_TEST_STACK_${mode}`] = JSON.stringify({ url, key, env, urls });
}

export default () => shareStack('embedded');
