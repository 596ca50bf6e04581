import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, startReceiver, startStack, until } from '../stack/index.js';
import { answersAt, CHART, read, readYaml, run, serve } from './tools.fixture.js';

const ALERTS = `${CHART}/files/alerts.yaml`;
const rules = readYaml(ALERTS).groups.flatMap((group) => group.rules);
const queries: string[] = JSON.parse(read(`${CHART}/files/dashboard.json`))
  .panels.flatMap(({ targets }) => targets)
  .map(({ expr }) => expr.replaceAll('$__rate_interval', '5m').replaceAll('$namespace', '.*'));

it('promtool accepts the alert rules, and each fires in its own trouble', async () => {
  expect(await run('promtool', ['check', 'rules', ALERTS])).toContain(`${rules.length} rules found`);
  expect(await run('promtool', ['test', 'rules', 'test/deploy/alerts.test.yaml'])).toContain('SUCCESS');
  for (const { alert } of rules) expect(read('test/deploy/alerts.test.yaml')).toContain(`alertname="${alert}"`);
});

describe('a real Prometheus that scrapes a working server', () => {
  let stack, receiver, prometheus, url: string;
  const ask = async (query: string) => {
    const answer = await (await fetch(`${url}/api/v1/query?${new URLSearchParams({ query })}`)).json();
    if (answer.error) throw new Error(answer.error);
    return answer.data.result;
  };

  beforeAll(async () => {
    [stack, receiver] = await Promise.all([startStack(), startReceiver()]);
    await stack.api.publish('remind', [{ id: 'call', delay: { for: '1 second' }, http: { url: receiver.url } }]);
    await stack.api.send({ type: 'remind' });
    await stack.api.untilEnded({ workflow: 'remind' });

    const job = { job_name: 'morrow', scrape_interval: '2s', static_configs: [{ targets: [new URL(stack.url).host] }] };
    writeFileSync(join(stack.folder, 'prometheus.yml'), JSON.stringify({ scrape_configs: [job] }));
    const address = `127.0.0.1:${await freePort()}`;
    url = `http://${address}`;
    const args = ['--config.file=prometheus.yml', '--storage.tsdb.path=series', `--web.listen-address=${address}`];
    prometheus = await serve('prometheus', stack.folder, args, answersAt(`${url}/-/ready`)).start();
    await until('two scrapes', async () => (await ask('sum_over_time(up[5m]) >= 2')).length);
  });
  afterAll(async () => {
    await prometheus?.kill();
    await Promise.all([stack?.stop(), receiver?.close()]);
  });

  it.each(queries)('has data for %s', async (query) => {
    await until('a series', async () => (await ask(query)).length);
  });

  it.each(rules)('has the metrics of $alert, which is quiet', async ({ expr }) => {
    for (const name of expr.match(/morrow_\w+/g)) await until(name, async () => (await ask(name)).length);
    await until('it is quiet', async () => (await ask(expr)).length === 0);
  });

  it('finds the metrics that the manual lists, and no others', async () => {
    const served = (await stack.api.get('/metrics')).match(/(?<=^# TYPE )morrow_\w+/gm);
    expect(served.sort()).toEqual(
      read('docs/operating.md')
        .match(/(?<=^\| `)morrow_\w+/gm)!
        .sort(),
    );
  });

  it('finds the topics that KEDA is told to watch', async () => {
    const watched = Object.values<{ topics: string[] }>(readYaml(`${CHART}/files/services.yaml`));
    const consumed = (await ask('morrow_consumer_lag')).map(({ metric }) => metric.topic);
    // Only Kafka has the public topic.
    expect([...consumed, 'events'].sort()).toEqual(watched.flatMap(({ topics }) => topics).sort());
  });
});
