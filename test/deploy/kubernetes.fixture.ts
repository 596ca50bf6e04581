import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, temporaryFolder } from '../stack/index.js';
import { answersAt, run, serve } from './tools.fixture.js';

/** A real API server on loopback. It has no nodes, so it judges objects and runs none. */
export async function startKubernetes() {
  const folder = temporaryFolder('kubernetes');
  const [client, peer, port] = [await freePort(), await freePort(), await freePort()];
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': 'apiserver.crt' };
  const config = {
    'current-context': 'test',
    clusters: [{ name: 'test', cluster }],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
  };
  writeFileSync(join(folder, 'accounts.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${token},test,test,system:masters\n`);
  writeFileSync(join(folder, 'config'), JSON.stringify(config), { mode: 0o600 });

  const env = { HOME: folder, KUBECONFIG: join(folder, 'config') };
  const kubectl = (args: string[], input?: string) => run('kubectl', args, { env, input });
  const helm = (args: string[], input?: string) => run('helm', args, { env, input });

  const store = `http://127.0.0.1:${client}`;
  const etcd = serve(
    'etcd',
    folder,
    [
      `--listen-client-urls=${store}`,
      `--advertise-client-urls=${store}`,
      `--listen-peer-urls=http://127.0.0.1:${peer}`,
    ],
    answersAt(`${store}/health`),
  );
  const apiServer = serve(
    'kube-apiserver',
    folder,
    [
      ...[`--etcd-servers=${store}`, `--secure-port=${port}`, '--cert-dir=.', '--token-auth-file=tokens.csv'],
      ...['--bind-address=127.0.0.1', '--advertise-address=127.0.0.1', '--endpoint-reconciler-type=none'],
      ...['--service-account-key-file=accounts.key', '--service-account-signing-key-file=accounts.key'],
      ...['--service-account-issuer=test', '--disable-admission-plugins=ServiceAccount'],
    ],
    () => kubectl(['get', '--raw', '/readyz']),
  );
  async function stop() {
    await Promise.all([apiServer.kill(), etcd.kill()]);
    rmSync(folder, { recursive: true, force: true });
  }
  try {
    await etcd.start();
    await apiServer.start();
  } catch (error) {
    await stop();
    throw error;
  }
  return { kubectl, helm, stop };
}
