import { randomBytes } from 'node:crypto';
import { Api, startStack, until } from '../stack/index.js';

/** Set by the Jest project. */
export const mode: 'embedded' | 'cluster' = globalThis.STACK_MODE;

/** The stack that all test files share: its address, root key, settings, and the address of each process. */
export const shared: { url: string; key: string; env: Record<string, string>; urls: string[] } = JSON.parse(
  process.env[`MORROW_TEST_STACK_${mode}`]!,
);

export const api = new Api(shared.url, shared.key);

/** Tests run side by side in one workspace, so each names its own workflows, events and subjects. */
export const unique = (name: string) => `${name}-${randomBytes(4).toString('hex')}`;

/** A deletion answers 503 and asks to be sent again while there is a backlog, which other tests may be causing. */
export const deletePastBacklog = (caller: Api, path: string, body?: string) =>
  until(`DELETE ${path} is past the backlog`, async () => {
    const answer = await caller.call('DELETE', path, body);
    return answer.status !== 503 && answer;
  });

/** Runs a test on a stack of its own, which it may kill or give other settings. */
export async function withOwnStack(
  test: (stack: Awaited<ReturnType<typeof startStack>>) => Promise<void>,
  options = {},
) {
  const stack = await startStack({ mode, ...options });
  try {
    await test(stack);
  } finally {
    await stack.stop();
  }
}
