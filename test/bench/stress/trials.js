import { setTimeout as sleep } from 'node:timers/promises';
import { randomBytes } from 'node:crypto';

const range = (count) => [...Array(count).keys()];
const noise = (bytes) => randomBytes(bytes / 2).toString('hex');
const tomorrow = { id: 'wait', delay: '1 day' };
const delay = { until: '{{ event.data.at }}' };
const started = (tenant, count) => tenant.until(`${count} runs start`, ({ started }) => started >= count);
const completed = (tenant, count) => tenant.until(`${count} runs end`, ({ runs }) => runs.completed >= count);
const neighbour = ({ seconds, now, wait, listen }, { b }) =>
  `${seconds} s. B's worst: event ${now} ms, wait ${wait} ms, listening wait ${listen} ms; ${b.refusals} refusals`;

/** 200 workflows of A meet the same events. */
const manyWorkflows =
  (events, bytes, workflow, { runs = 200 * events, finishes } = {}) =>
  async (installation, scale) => {
    const { a, b } = installation;
    for (const n of range(200)) await a.publish(`w${n}`, ...workflow(installation, n));
    const before = await installation.storedMb();
    const seen = await installation.probe(b, async () => {
      for (const round of range(scale)) {
        await a.send(events, (n) => ({ type: 'it', subject: `s${round}-${n}`, data: { text: noise(bytes) } }));
      }
      await (finishes ? completed : started)(a, runs * scale);
      await settled(installation);
    });
    return `${installation.peakMb} MB of memory, ${(await installation.storedMb()) - before} MB stored, ${neighbour(seen, installation)}`;
  };
const onIt = { trigger: { event: 'it' } };

const importing = (count, other) => async (installation, scale) => {
  const { a } = installation;
  await a.publish('import', [tomorrow], { cancelOn: [{ event: 'undo', match: 'subject' }] });
  const seen = await installation.probe(installation[other], async () => {
    await a.send(count * scale, (n) => ({ type: 'import', subject: `s${n}`, data: { n } }));
    await started(a, count * scale);
  });
  if (other === 'b') return `${neighbour(seen, installation)}, against ${a.refusals} of A`;
  return `${seen.seconds} s. A's other workflows, worst: event ${seen.now} ms, wait ${seen.wait} ms, listening wait ${seen.listen} ms`;
};

const rateOf = (hits) => Math.round((1000 * (hits.length - 1)) / (hits.at(-1).at - hits[0].at));

/** Runs that leave one at a time, after as many again to warm up. */
const paced =
  (count, step, gapMs = 0) =>
  async (installation, scale) => {
    const { a, receiver } = installation;
    await a.publish('paced', [installation.hook('paced', step)]);
    const play = async (runs) => {
      receiver.hits.length = 0;
      const from = Date.now() + 1500;
      await a.send(runs, (n) => ({ type: 'paced', data: { at: new Date(from + gapMs * n) } }));
      while (receiver.hits.length < runs) await sleep(100);
    };
    await play(count);
    const { ms, kB } = await installation.cost(count * scale, () => play(count * scale));
    return `${rateOf(receiver.hits)} a second, ${ms} ms and ${kB} kB each`;
  };

const inFlight = (callers, count, call) => async (installation, scale) => {
  await installation.a.publish('one', [tomorrow]);
  let next = 0;
  const play = (end) =>
    Promise.all(
      range(callers).map(async () => {
        while (next < end) await call(installation, next++);
      }),
    );
  await play(count);
  return `${(await installation.cost(count * scale, () => play(count + count * scale))).ms} ms each`;
};
const putLater = (installation, n) =>
  installation.a.call('PUT', `/v1/later/k${n}`, {
    delay: '1 day',
    http: { url: installation.receiver.url, body: { n } },
  });
const postEvent = (installation, n) => installation.a.call('POST', '/v1/events', { type: 'one', data: { n } });

const inZone = { id: 'wait', delay: { until: '2099-01-01 09:00', timezone: '{{ subject.zone }}' } };
const LONG = { limits: { delay: '100 years' } };

const cancelling = (listener) => async (installation, scale) => {
  const { a } = installation;
  const figures = [];
  await a.publish('order', [tomorrow], { cancelOn: [{ event: 'undo', ...listener }] });
  for (const runs of [100, 100, 1500 * scale]) {
    const subject = `s${figures.length}`;
    await a.send(runs, (i) => ({ type: 'order', subject, data: { i } }));
    const { ms } = await installation.cost(100, () =>
      a.send(100, (i) => ({ type: 'undo', subject, data: { i } })).then(() => settled(installation)),
    );
    figures.push(`${ms} ms an event at ${runs} runs`);
  }
  return figures.slice(1).join(', ');
};

/** 100,000 runs fall due under a pause, which is then listed and ended. */
const pausing = (scopeOf) => async (installation, scale) => {
  const { a, b } = installation;
  const count = Math.round(100_000 * scale);
  const timed = async (...call) => {
    const beganAt = performance.now();
    return { ...(await a.call(...call)), ms: Math.round(performance.now() - beganAt) };
  };
  await a.publish('held', [installation.hook('flood', { delay })], { cancelOn: [{ event: 'undo', match: 'subject' }] });
  const at = new Date(Date.now() + 4000 + count / 2);
  await a.send(count, (n) => ({ type: 'held', subject: `s${n}`, data: { at } }));
  await started(a, count);
  const preview = await timed('POST', '/v1/pauses', { ...scopeOf(installation), dryRun: true });
  const pause = await timed('POST', '/v1/pauses', scopeOf(installation));
  if (Date.now() > at) throw new Error('The runs fell due before the pause began.');
  await sleep(at - Date.now() - 500);
  const holding = await installation.probe(b, async () => {
    while ((await a.call('GET', '/v1/pauses')).items[0].held < count) await sleep(200);
  });
  const [list, waits] = [await timed('GET', '/v1/pauses'), await timed('GET', `/v1/waits?pause=${pause.id}`)];
  let release;
  const { ms, kB } = await installation.cost(count, async () => {
    release = await installation.probe(b, async () => {
      await a.call('DELETE', `/v1/pauses/${pause.id}`);
      await completed(a, count);
    });
  });
  return [
    `Dry run ${preview.ms} ms, pause ${pause.ms} ms, list ${list.ms} ms, its waits ${waits.ms} ms`,
    `Held in ${neighbour(holding, installation)}`,
    `Released, at ${ms} ms and ${kB} kB each, in ${neighbour(release, installation)}`,
  ].join('. ');
};

/** A asks for a move or a resume of 100,000 runs, first as a dry run. `prepare` gives the route and the body. */
const repairing = (prepare) => async (installation, scale) => {
  const { a, b } = installation;
  const count = 100_000 * scale;
  const [path, body] = await prepare(installation, count);
  async function ask(dryRun) {
    let done = 0;
    for (let cursor; cursor !== null;) {
      const page = await a.call('POST', path, { ...body, dryRun, cursor });
      [done, cursor] = [done + page.count, page.next];
    }
    if (done !== count) throw new Error(`${path} reached ${done} of ${count} runs.`);
  }
  const dry = await installation.cost(count, () => ask(true));
  let seen;
  const { ms, kB } = await installation.cost(count, async () => (seen = await installation.probe(b, () => ask(false))));
  return `${count} runs, ${ms} ms and ${kB} kB each (dry: ${dry.ms} ms), ${neighbour(seen, installation)}`;
};

/** A's events have been applied in full when a listening wait that comes after them ends. */
async function settled({ a, receiver }) {
  const path = `settled-${noise(8)}`;
  const step = { id: 'call', delay: '1 ms', http: { url: `${receiver.url}/${path}` } };
  await a.publish(path, [step], { cancelOn: [{ event: 'never', match: 'id' }] });
  await a.send(1, () => ({ type: path }));
  while (receiver.hitsAt(`/${path}`).length === 0) await sleep(20);
}

/** Each is given a fresh site and a factor for its load, and answers with what it saw. */
export const TRIALS = {
  'large events': manyWorkflows(40, 100_000, () => [[tomorrow], onIt]),
  'many events': manyWorkflows(250, 2000, () => [[tomorrow], onIt]),
  'large calls': manyWorkflows(
    10,
    100_000,
    (installation) => [[installation.hook('large', {}, '{{ event.data }}')], onIt],
    {
      finishes: true,
    },
  ),
  'shared cancelOn': manyWorkflows(40, 100_000, () => [[tomorrow], { cancelOn: [{ event: 'it', match: 'subject' }] }], {
    runs: 0,
  }),
  import: importing(100_000, 'b'),
  'full backlog': importing(400_000, 'b'),
  'own import': importing(100_000, 'a'),
  async loops(installation, scale) {
    const { a, b } = installation;
    await a.publish('loop', [
      { id: 'each', loop: 'event.data.items', steps: [installation.hook('item', {}, { n: '{{ item }}' })] },
    ]);
    const seen = await installation.probe(b, async () => {
      await a.send(10 * scale, () => ({ type: 'loop', data: { items: range(10_000) } }));
      await completed(a, 10 * scale);
    });
    return `${installation.peakMb} MB of memory, ${neighbour(seen, installation)}`;
  },
  async 'due at once'(installation, scale) {
    const { a, b } = installation;
    const count = 30_000 * scale;
    const at = new Date(Date.now() + 4000 + count / 5);
    await a.publish('flood', [installation.hook('flood', { delay })]);
    await a.send(count, () => ({ type: 'flood', data: { at } }));
    await started(a, count);
    await sleep(at - Date.now() - 1500);
    return neighbour(await installation.probe(b, () => completed(a, count)), installation);
  },
  'pause a workflow': pausing(() => ({ workflow: 'held' })),
  'pause an endpoint': pausing(({ receiver }) => ({ endpoint: receiver.url })),
  'plain waits 10 ms apart': paced(600, { delay }, 10),
  'queue of 10 ms': paced(600, { delay: { for: '10 ms', queue: 'q' } }),
  'plain waits 2 ms apart': paced(3000, { delay }, 2),
  'queue of 2 ms': paced(3000, { delay: { for: '2 ms', queue: 'q' } }),
  lock: paced(1000, { lock: 'one' }),
  async patches(installation, scale) {
    const { a } = installation;
    await a.call('PUT', '/v1/subjects/s', { zone: 'Europe/Paris' });
    await a.publish('follow', [inZone], LONG);
    await a.send(5000 * scale, () => ({ type: 'follow', subject: 's' }));
    const { ms, kB } = await installation.cost(20, async () => {
      for (const n of range(20)) await a.call('PATCH', '/v1/subjects/s', { n });
    });
    return `${ms} ms and ${kB} kB a patch`;
  },
  async 'set and follow'(installation, scale) {
    const { a } = installation;
    await a.call('PUT', '/v1/subjects/s', { zone: 'Europe/Paris' });
    await a.publish('set', [{ id: 'note', set: { last: '{{ event.id }}' } }, inZone], LONG);
    const { ms, kB } = await installation.cost(5000 * scale, () =>
      a.send(5000 * scale, () => ({ type: 'set', subject: 's' })),
    );
    return `${ms} ms and ${kB} kB a run`;
  },
  'cancelOn with if': cancelling({ match: 'subject', if: 'incoming.data.i == event.data.i' }),
  'cancelOn with a list': cancelling({ match: ['subject', 'data.i'] }),
  move: repairing(async ({ a }, count) => {
    await a.publish('moved', [tomorrow, { id: 'say', log: 'old' }]);
    await a.send(count, (n) => ({ type: 'moved', subject: `s${n}` }));
    await started(a, count);
    const cancelOn = [{ event: 'undo', match: 'subject' }];
    await a.publish(
      'moved',
      [
        { id: 'wait', delay: '2 days' },
        { id: 'tell', log: 'new' },
      ],
      { cancelOn },
    );
    return ['/v1/workflows/moved/migrate', { retime: true }];
  }),
  resume: repairing(async (installation, count) => {
    const { a } = installation;
    await a.publish('resumed', [installation.hook('refused', {}, {})]);
    await a.send(count, (n) => ({ type: 'resumed', subject: `s${n}` }));
    await a.until(`${count} runs fail`, ({ errors }) => errors >= count);
    await a.publish('resumed', [installation.hook('flood', {}, {})]);
    return ['/v1/runs/resume', { workflow: 'resumed', to: 'newest' }];
  }),
  async erase(installation, scale) {
    const { a, b } = installation;
    const count = 100_000 * scale;
    await a.publish('erased', [installation.hook('flood', {}, {}), tomorrow]);
    await a.send(count + 1, (n) => ({ type: 'erased', subject: n > 0 ? 'many' : 'one' }));
    while ((await a.call('GET', '/v1/waits/forecast')).waiting <= count) await sleep(200);
    const erasing = (subject) =>
      installation.probe(b, async () => {
        let { status } = await a.call('DELETE', `/v1/subjects/${subject}?erase=true`);
        while (status !== 'done')
          ({ status } = await sleep(200).then(() => a.call('GET', `/v1/subjects/${subject}/erasure`)));
      });
    const [one, many] = [await erasing('one'), await erasing('many')];
    return `One run among them in ${one.seconds} s, and ${count} in ${neighbour(many, installation)}`;
  },
  async lists(installation, scale) {
    const { a } = installation;
    const count = 1_000_000 * scale;
    const rare = { id: 'rare', later: '1 year', if: 'event.data.n == 7', steps: [{ id: 'say', log: 'late' }] };
    await a.publish('open', [rare, { id: 'wait', delay: '{{ event.data.n | modulo: 2000 | plus: 1 }} hours' }]);
    await a.publish('done', [{ id: 'say', log: 'done' }]);
    await a.send(2 * count, (n) => ({ type: n % 2 ? 'open' : 'done', subject: `s${n}`, data: { n } }));
    await started(a, 2 * count);
    const statuses = ['pending', 'delayed', 'in_progress', 'completed', 'skipped', 'failed', 'cancelled'];
    const paths = [
      ...['', '?step=rare', '?workflow=open&step=wait', '/forecast', '/forecast?workflow=open&hours=2200'].map(
        (end) => `waits${end}`,
      ),
      ...statuses.flatMap((status) => [`actions?status=${status}`, `actions?status=${status}&workflow=done`]),
      ...['runs', 'runs?status=cancelled', 'runs?status=waiting', 'stats', 'queues', 'workflows'],
    ];
    const figures = [];
    for (const path of paths) {
      const times = [];
      while (times.length < 5) {
        const beganAt = performance.now();
        await a.call('GET', `/v1/${path}`);
        times.push(Math.round(performance.now() - beganAt));
      }
      figures.push([path, times.sort((x, y) => x - y)[2]]);
    }
    return figures
      .sort(([, x], [, y]) => y - x)
      .slice(0, 4)
      .map(([path, ms]) => `\`${path}\` ${ms} ms`)
      .join(', ');
  },
  'later, alone': inFlight(1, 1000, putLater),
  'later, 16 in flight': inFlight(16, 8000, putLater),
  'event, alone': inFlight(1, 1000, postEvent),
  'event, 16 in flight': inFlight(16, 8000, postEvent),
};
