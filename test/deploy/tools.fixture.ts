import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse, parseAllDocuments } from 'yaml';
import { ServerProcess } from '../stack/server-process.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CHART = 'deploy/helm/morrow';

const pathOf = (tool: string) => join(ROOT, '.cache/deploy-tools/bin', tool);

/** No tool finds the developer's own clusters, engines or settings. */
const isolated = (home: string) => ({ PATH: process.env.PATH, HOME: home });

export const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');
export const readYaml = (file: string) => parse(read(file), { merge: true });

/** Resolves with what a tool printed, and rejects with it if the tool fails. */
export function run(tool: string, args: string[], { env = {}, input = '' } = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd: ROOT, env: { ...isolated(join(ROOT, '.cache/deploy-tools')), ...env }, timeout: 150_000 };
    const child = execFile(pathOf(tool), args, options, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
    // A tool that reads nothing may have gone already.
    child.stdin!.on('error', () => {}).end(input);
  });
}

export function serve(tool: string, folder: string, args: string[], answers: () => Promise<unknown>): ServerProcess {
  const options = { cwd: folder, env: isolated(folder) };
  const logFile = join(folder, `${tool}.log`);
  return new ServerProcess({ name: tool, command: pathOf(tool), args, options, logFile, answers });
}

export const answersAt = (url: string) => async () => (await fetch(url)).ok;

export const render = (values = {}, release = 'morrow') =>
  run('helm', ['template', release, CHART, '--values', '-'], { input: JSON.stringify(values) });

export const objectsOf = async (values = {}, kind?: string) =>
  parseAllDocuments(await render(values))
    .map((document) => document.toJS())
    .filter((object) => !kind || object.kind === kind);

/** Values that turn on every optional part. */
export const EVERYTHING = {
  image: { repository: 'registry.example.com/morrow', tag: '1.2', pullSecrets: [{ name: 'registry' }] },
  filesSecret: 'kafka-certificates',
  settings: {
    KAFKA_BROKERS: 'a:9093, b:9093',
    KAFKA_TLS: true,
    KAFKA_TLS_CA_FILE: '/etc/morrow/ca.crt',
    MORROW_MAIL_FROM: '"Shop: orders" <shop@example.com>',
    MORROW_TOPIC_PREFIX: 'shop',
    MORROW_PARTITIONS: 8,
    OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318',
    OTEL_SERVICE_NAME: 'shop-morrow',
  },
  defaults: { nodeSelector: { pool: 'jobs' }, tolerations: [{ key: 'jobs', operator: 'Exists' }] },
  services: { executor: { replicas: 3, podAnnotations: { team: 'shop' } } },
  ingress: { enabled: true, className: 'traefik', annotations: { team: 'shop' } },
  keda: { enabled: true, authentication: 'kafka' },
  monitoring: { serviceMonitor: true, alerts: true, dashboard: true, labels: { release: 'prometheus' } },
};
