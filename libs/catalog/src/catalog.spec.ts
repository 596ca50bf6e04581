import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, it, jest } from '@jest/globals';
import { Database } from '@morrow/database';
import { Catalog, catalogEntities, hashKey, KeyEntity, newKey, withdraw, WorkspaceEntity } from './index.js';

const options = { rootKey: 'root', encryptionKey: 'k'.repeat(32), services: { email: false, kafka: false } };

// Two replicas on one database.
let database, writer, reader;
beforeAll(async () => {
  database = await Database.open({ memory: true, entities: catalogEntities });
  [writer, reader] = await Promise.all([Catalog.open(database, options), Catalog.open(database, options)]);
});
afterAll(() => database.close());
afterEach(() => void jest.restoreAllMocks());

const changeDefault = (work, fields = {}) =>
  writer.change(async ({ tx, revision }) => {
    await tx.manager.update(WorkspaceEntity, { name: 'default' }, { revision, ...fields });
    await work(tx.manager);
  });

it("sees another replica's change at once, and keeps what did not change", async () => {
  await writer.change((change) => writer.addWorkspace(change, { name: 'acme', kafkaTopics: [], mailSenders: [] }));
  const before = await reader.latest();
  await changeDefault(() => {}, { vars: '{"n":9223372036854775807}' });
  const after = await database.transaction((tx) => reader.current(tx));
  expect([before.get('default').vars, after.get('default').vars]).toEqual([{}, { n: 9223372036854775807n }]);
  expect(after.get('acme')).toBe(before.get('acme'));
});

it('does not wait, inside a transaction, for a reader that queues for the connection', async () => {
  await changeDefault(() => {}, { vars: '{"a":1}' });
  let outside;
  const inside = await database.transaction((tx) => {
    outside = reader.latest();
    return reader.current(tx);
  });
  expect(await outside).toBe(inside);
});

it('knows a new key at once and forgets a revoked one within five seconds', async () => {
  const key = newKey();
  const row = {
    workspace: 'default',
    id: randomUUID(),
    name: 'k',
    role: 'viewer',
    hash: hashKey(key),
    prefix: '',
    createdAt: 0,
  };
  await changeDefault((manager) => manager.insert(KeyEntity, row));
  expect(await reader.authenticate(key)).toMatchObject({ workspace: 'default', role: 'viewer', root: false });
  await changeDefault((manager) => manager.delete(KeyEntity, { id: row.id }));
  jest.spyOn(performance, 'now').mockReturnValue(performance.now() + 4000);
  expect(await reader.authenticate(key)).toBeUndefined();
});

it('answers a flood of wrong keys with one query', async () => {
  const query = jest.spyOn(database, 'query');
  const answers = await Promise.all(
    Array.from({ length: 2000 }, (_, n) => reader.authenticate(n % 2 ? newKey() : `${n}`)),
  );
  expect(answers.filter(Boolean)).toEqual([]);
  expect(query.mock.calls.filter(([statement]) => statement.name?.startsWith('catalog.'))).toHaveLength(1);
});

it('refuses to open with another encryption key', async () => {
  await expect(Catalog.open(database, { ...options, encryptionKey: 'x'.repeat(32) })).rejects.toThrow(
    /MORROW_ENCRYPTION_KEY/,
  );
});

it('opens a secret only under its own workspace and name', () => {
  const sealed = writer.vault.newest.seal('acme', 'token', 'välue');
  expect(reader.vault.decrypt('acme', 'token', sealed)).toBe('välue');
  expect(() => reader.vault.decrypt('default', 'token', sealed)).toThrow();
  expect(() => reader.vault.decrypt('acme', 'other', sealed)).toThrow();
});

it('records a withdrawal once', async () => {
  const step = { workspace: 'default', run: randomUUID(), step: 'a.1' };
  await withdraw(database, [step, step], 5);
  await withdraw(database, [step], 6);
  expect(await database.query('select * from catalog.withdrawals')).toEqual([{ ...step, at: 5 }]);
});
