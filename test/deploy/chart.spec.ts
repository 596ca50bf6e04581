import { SERVICES } from '../stack/index.js';
import { startKubernetes } from './kubernetes.fixture.js';
import { CHART, EVERYTHING, objectsOf, read, readYaml, render, run } from './tools.fixture.js';

it('passes helm lint, and has the version of the package', async () => {
  expect(await run('helm', ['lint', '--strict', CHART])).toContain('0 chart(s) failed');
  expect(readYaml(`${CHART}/Chart.yaml`).appVersion).toBe(JSON.parse(read('package.json')).version);
});

it('runs each service alone, with its own values over the defaults', async () => {
  const services = { timer: { replicas: 0 }, log: { resources: { limits: { memory: '2Gi' } } } };
  const deployments = await objectsOf({ services }, 'Deployment');
  const specOf = (service: string) => deployments.find(({ metadata }) => metadata.name === `morrow-${service}`).spec;
  const containerOf = (service: string) => specOf(service).template.spec.containers[0];

  for (const service of SERVICES) expect(containerOf(service).args).toEqual(['serve', '--services', service]);
  expect(SERVICES.map((service) => specOf(service).replicas)).toEqual([2, 2, 0, 2, 2]);
  expect(containerOf('log').resources).toMatchObject({ limits: { memory: '2Gi' }, requests: { cpu: '250m' } });
  expect(containerOf('timer').resources.limits.memory).toBe('1Gi');
});

it('leaves the number of replicas to KEDA, between the given one and the partitions', async () => {
  const objects = await objectsOf(EVERYTHING);
  const [deployment, scaled] = ['Deployment', 'ScaledObject'].map((kind) =>
    objects.find((object) => object.kind === kind && object.metadata.name === 'morrow-executor'),
  );
  expect(deployment.spec.replicas).toBeUndefined();
  expect(scaled.spec).toMatchObject({
    scaleTargetRef: { name: 'morrow-executor' },
    minReplicaCount: 3,
    maxReplicaCount: 8,
    triggers: [
      { metadata: { bootstrapServers: 'a:9093,b:9093', topic: 'shop.actions', consumerGroup: 'shop.actions' } },
      { type: 'postgresql', metadata: { query: expect.stringContaining("topic in ('actions')") } },
    ],
  });
});

it.each([
  [{ settings: { MORROW_API_KEY: 'x' } }, 'settings.MORROW_API_KEY is a secret: put it in the Secret "morrow"'],
  [{ settings: { MORROW_RETENTION: 7 } }, 'settings.MORROW_RETENTION is not one of MORROW_RETENTION_DAYS'],
  [{ services: { timers: {} } }, 'timers'],
  [{ defaults: { replica: 3 } }, 'replica'],
])('refuses the values %j', async (values, reason) => {
  await expect(render(values)).rejects.toThrow(reason);
});

describe('a real API server, at the restricted pod security level', () => {
  let kubernetes: Awaited<ReturnType<typeof startKubernetes>>;
  const STRICTLY = ['--dry-run=server', '--validate=strict', '--warnings-as-errors'];
  const judge = (manifest: string) => kubernetes.kubectl(['-n', 'test', 'create', ...STRICTLY, '-f', '-'], manifest);
  const kindsIn = (answer: string) => [...new Set(answer.match(/^[a-z]+/gm))].sort();

  beforeAll(async () => {
    kubernetes = await startKubernetes();
    const levels = ['warn', 'enforce'].map((mode) => `pod-security.kubernetes.io/${mode}=restricted`);
    await kubernetes.kubectl(['create', 'namespace', 'test']);
    await kubernetes.kubectl(['label', 'namespace', 'test', ...levels]);
    await kubernetes.kubectl(['create', '-f', 'test/deploy/operators.crds.yaml']);
    await kubernetes.kubectl(['wait', 'crd', '--all', '--for=condition=Established', '--timeout=120s']);
  });
  afterAll(() => kubernetes?.stop());

  it('accepts the default values', async () => {
    expect(kindsIn(await judge(await render()))).toEqual(['deployment', 'job', 'poddisruptionbudget', 'service']);
  });

  it('accepts every optional part, under the longest name that a release can have', async () => {
    expect(kindsIn(await judge(await render(EVERYTHING, 'r'.repeat(53))))).toEqual([
      ...['configmap', 'deployment', 'ingress', 'job', 'poddisruptionbudget', 'prometheusrule'],
      ...['scaledobject', 'service', 'servicemonitor'],
    ]);
  });

  it('would notice a pod that may run as root, and a misspelt field', async () => {
    const manifest = await render();
    await expect(judge(manifest.replace('runAsNonRoot: true', ''))).rejects.toThrow('restricted');
    await expect(judge(manifest.replace('livenessProbe', 'livelinessProbe'))).rejects.toThrow('unknown field');
  });

  it('installs and upgrades', async () => {
    // No pod ever starts here, so the migration's hook would never end.
    const upgrade = ['-n', 'test', 'upgrade', '--install', '--no-hooks', 'shop', CHART, '--values', '-'];
    await kubernetes.helm(upgrade, '{}');
    expect(await kubernetes.helm(upgrade, JSON.stringify(EVERYTHING))).toContain('https://morrow.example.com/');
  });

  it('stops the pods of an older format first, and leaves the upgrade of the data to the new ones', async () => {
    const upgrade = ['-n', 'test', 'upgrade', '--install', 'old', CHART, '--values', '-'];
    const deployment = (verb: string) => ['-n', 'test', verb, 'deployment', 'old-morrow-resolver'];
    const unavailable = () => kubernetes.kubectl([...deployment('get'), '-o=jsonpath={..maxUnavailable}']);
    await kubernetes.helm([...upgrade, '--no-hooks'], '{}');
    await kubernetes.kubectl([...deployment('annotate'), 'morrow/format-']);
    // With hooks: it would never end if the migration's were there.
    await kubernetes.helm([...upgrade, '--timeout=20s'], '{}');
    expect(await unavailable()).toBe('100%');
    await kubernetes.helm([...upgrade, '--no-hooks'], '{}');
    expect(await unavailable()).toBe('0');
    expect(await render({ stopFirst: true })).not.toContain('kind: Job');
  });
});
