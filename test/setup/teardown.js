// Jest may load this module once for setup and again for teardown.
const cleanUps = (globalThis.morrowCleanUps ??= []);

export const atTeardown = (cleanUp) => cleanUps.push(cleanUp);

export default async function tearDown() {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
}
