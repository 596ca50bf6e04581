import { Database } from '@morrow/database';
import { keysIn } from './encryption-keys.js';
import { Audit, Catalog, catalogEntities, ROOT, rotateKey, SIGNING_SECRET, Vault } from './index.js';

const [A, B] = ['a'.repeat(32), 'b'.repeat(32)];

it.each([
  [A, [A]],
  [`${A} , ${B}`, [A, B]],
  [`${A}\r\n${B}`, [A, B]],
  [`${A},`, [A]],
  [`${A} ${B}`, [`${A} ${B}`]],
  [`one, two, ${A}`, [`one, two, ${A}`]],
  [`${B},one, two, ${A}`, [B, `one, two, ${A}`]],
])('finds the keys of %j, the newest first, and the whole as 0.1.0 took it', (setting, keys) => {
  expect(keysIn(setting)[0]).toBe(keys[0]);
  expect(keysIn(setting)).toEqual(expect.arrayContaining([...keys, setting]));
});

it('goes on after an interruption, and needs both keys until it is done', async () => {
  const database = await Database.open({ memory: true, entities: catalogEntities });
  const open = (encryptionKey: string) =>
    Catalog.open(database, { rootKey: 'root', encryptionKey, services: { email: false, kafka: false } });
  const add = (catalog: Catalog, name: string) =>
    catalog.change((change) => catalog.addWorkspace(change, { name, kafkaTopics: [], mailSenders: [] }));
  try {
    const acme = await add(await open(A), 'acme');
    await expect(open(`short,${A}`)).rejects.toThrow('the first key of the list must have 32');
    const both = await open(`${B},${A}`);
    let pages = 0;
    const failing = { record: async () => void (++pages === 2 && (await Promise.reject(new Error('crash')))) };
    await expect(rotateKey(database, both.vault, failing)).rejects.toThrow('crash');
    await expect(open(A)).rejects.toThrow('workspace "default"');
    await expect(open(B)).rejects.toThrow('workspace "acme"');

    await add(both, 'later');
    const done = await rotateKey(database, both.vault, new Audit(ROOT, 'encryption-key.rotate'));
    expect(done).toEqual({ encrypted: 1, remaining: 0, hasOlderKeys: true });
    const after = await open(B);
    const [{ sealed }] = (await after.delivery(database, 'acme')).signingSecrets;
    expect(after.vault.decrypt('acme', SIGNING_SECRET, sealed)).toBe(
      new Vault(A).decrypt('acme', SIGNING_SECRET, acme.signingSecret),
    );
  } finally {
    await database.close();
  }
});
