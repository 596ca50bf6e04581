import { freshDatabase, runMorrow, startStack } from '../stack/index.js';

let stack;
beforeAll(async () => (stack = await startStack({ mode: 'postgres' })));
afterAll(() => stack?.stop());

it('runs a delayed action with Postgres and no Kafka', async () => {
  await stack.api.publish('note', [{ id: 'write', delay: { for: '1 second' }, log: 'Done' }]);
  await stack.api.send({ type: 'note' });
  expect(await stack.api.untilEnded({ workflow: 'note' })).toMatchObject([{ status: 'completed' }]);
});

it('refuses a second server on the same database, but lets it be migrated', async () => {
  const env = { ...stack.env, MORROW_PORT: '0' };
  expect(await runMorrow(['serve'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^morrow: Another/),
  });
  expect(await runMorrow(['migrate'], { env: { DATABASE_URL: env.DATABASE_URL } })).toMatchObject({ code: 0 });
});

it('names the setting when the port is taken', async () => {
  const database = await freshDatabase();
  const { port } = stack.processes[0];
  const result = await runMorrow(['serve'], {
    env: { ...stack.env, DATABASE_URL: database.url, MORROW_PORT: String(port) },
  });
  await database.drop();
  expect(result).toEqual({ code: 1, stdout: '', stderr: `morrow: MORROW_PORT: 127.0.0.1:${port} is already in use\n` });
});
