import { startStack, until } from '../stack/index.js';
import { range, told, useHooks } from './hooks.fixture.js';
import { mode } from './stack.fixture.js';

const KIB = 1024;
const hooks = useHooks();
let stack, api;
beforeAll(async () => {
  const layout = [['ingest', 'resolver', 'timer', 'executor', 'log']];
  stack = await startStack({ mode, layout, env: { NODE_OPTIONS: '--max-old-space-size=320' } });
  ({ api } = stack);
}, 400_000);
afterAll(() => stack?.stop());

const text = (length: number) => 'x'.repeat(length);
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
const workflow = (steps: object[]) => ({ name: 'w', trigger: { event: 'w' }, steps });
const logs = (count: number, log = 'x') => range(count).map((index) => ({ id: `s${index}`, log }));
const span = { start: '2027-01-01T00:00:00Z', end: '2027-02-01T00:00:00Z' };

describe('a limit', () => {
  const aliases = range(30).map((n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  const skipped = {
    name: 'w',
    trigger: { schedule: { cron: '* * * * *' } },
    steps: [{ id: 'b', if: 'false', steps: logs(199) }],
  };

  it.each([
    ['POST /v1/events', '256 KiB', { type: 't', data: text(256 * KIB) }],
    ['POST /v1/events', '32 levels', `{"type": "t", "data": ${nested(33)}}`],
    ['POST /v1/events', 'levels', `{"type": "t", "data": ${nested(2_000_000)}}`],
    ['POST /v1/events', '1,?000', range(1001).map(() => ({ type: 't' }))],
    ['POST /v1/events', '1,?000', `[${'{},'.repeat(1_500_000)}{}]`],
    ['POST /v1/events', '5 MiB', text(5 * KIB * KIB + 1)],
    ['POST /v1/events', '256 characters', { type: 't', subject: text(257) }],
    ['PUT /v1/subjects/s', '256 KiB', { a: text(256 * KIB) }],
    ['PUT /v1/workflows/w', '256 KiB', workflow(logs(2, text(128 * KIB)))],
    ['PUT /v1/workflows/w', '200 steps', workflow(logs(201))],
    ['PUT /v1/workflows/w', 'alias', ['a0: &a0 [x]', ...aliases].join('\n')],
    ['POST /v1/time/resolve', '200 characters', { timing: { until: 'next '.repeat(41) } }],
    ['PUT /v1/later/k', '1024 KiB', { delay: '1 day', http: { url: 'https://api.example/', body: text(KIB * KIB) } }],
    ['POST /v1/simulations', '100,?000 steps|20 seconds', { ...span, workflows: [skipped], timeline: [] }],
  ])('%s is refused past %s', async (route, name, body) => {
    const answer = await api.call(...route.split(' '), body);
    expect([413, 422]).toContain(answer.status);
    expect(answer.text).toMatch(new RegExp(name, 'i'));
  });

  it('fails the step that passes it, and cuts a stored answer', async () => {
    hooks.script('long', { body: text(20 * KIB * KIB) });
    await api.publish('steps', [
      { id: 'loop', needs: [], loop: 'event.data.items', steps: logs(1) },
      { id: 'large', needs: [], http: { url: hooks.url('large'), body: '{{ event.data.text }}'.repeat(11) } },
      { id: 'phrase', needs: [], delay: { until: '{{ event.data.text }}' } },
      hooks.step('long', 'long', { needs: [] }, 1),
    ]);
    await api.send({ type: 'steps', data: { items: range(10_001), text: text(100 * KIB) } });
    const [{ steps }] = await api.untilEnded({ workflow: 'steps' });
    expect(steps.slice(0, 3).map(({ status, notes }) => `${status}: ${notes[0].message}`)).toEqual([
      expect.stringMatching(/^failed: .*10,?000/),
      expect.stringMatching(/^failed: .*1 MiB/),
      expect.stringMatching(/^failed: .*200 characters/),
    ]);
    expect(steps[3].status).toBe('completed');
    expect(/x{1000,}/.exec(JSON.stringify(steps[3]))[0]).toHaveLength(64 * KIB);
    expect(hooks.hits('large')).toEqual([]);
  });
});

describe('odd text', () => {
  const ODD = String.raw`{"nul\u0000":"a\u0000b","half":"\ud83d","__proto__":{"admin":true},"long":9223372036854775807}`;
  /** JSON text with the odd value in place of "ODD", since JavaScript's own numbers would round it. */
  const withOdd = (value: object) => JSON.stringify(value).replaceAll('"ODD"', ODD);
  /** As it stands in an answer, or inside a text in one. */
  const holdsOdd = (answer: string) => answer.includes(ODD) || answer.includes(JSON.stringify(ODD).slice(1, -1));

  it('passes unharmed through events, subjects, emit, waitFor, answers, webhooks and the log', async () => {
    const post = (id: string, body: string) => ({ id, http: { url: hooks.url(id), body } });
    hooks.script('event', { headers: { 'content-type': 'application/json' }, body: ODD });
    await api.publish('odd', [
      post('event', '{{ event.data }}'),
      post('answer', '{{ steps.event.output.body }}'),
      post('stored', '{{ subject.odd }}'),
      { id: 'set', set: { copy: '{{ event.data }}' } },
      { id: 'emit', emit: { type: 'echo', subject: 'odd', data: '{{ subject.copy }}' } },
      { id: 'wait', waitFor: { event: 'echo', match: 'data.long' } },
      post('heard', '{{ steps.wait.output.event.data }}'),
      { id: 'each', loop: '[event.data]', steps: [{ ...post('item', '{{ item }}'), delay: '10 ms' }] },
    ]);
    await api.ok('PUT', '/v1/subjects/odd', withOdd({ odd: 'ODD' }));
    await api.send(withOdd({ type: 'odd', subject: 'odd', data: 'ODD' }));
    const [run] = await api.untilEnded({ workflow: 'odd' });
    expect([run.status, told(run).wait]).toEqual(['completed', 'completed event_arrived']);
    expect(hooks.all('event', 'answer', 'stored', 'heard', 'item').map((hit) => hit.text)).toEqual(
      range(5).map(() => ODD),
    );
    expect((await api.call('GET', '/v1/subjects/odd')).text).toContain(withOdd({ odd: 'ODD', copy: 'ODD' }));
    expect((await api.call('GET', `/v1/runs/${run.id}`)).text).toContain(`"data":${ODD}`);
    expect(holdsOdd((await api.call('GET', `/v1/actions/${run.id}.heard`)).text)).toBe(true);
  });

  it('passes unharmed through a call, a document, the variables and a simulation', async () => {
    await api.ok('PUT', '/v1/later/odd', withOdd({ delay: '10 ms', http: { url: hooks.url('call'), body: 'ODD' } }));
    await api.ok('PATCH', '/v1/workspace', withOdd({ vars: { odd: 'ODD' } }));
    const body = ['ODD', '{{ vars.odd }}'];
    const document = workflow([{ id: 'a', description: 'a\0\ud83d', http: { url: hooks.url('written'), body } }]);
    await api.ok('PUT', '/v1/workflows/w?publish=true', withOdd({ ...document, description: 'a\0\ud83d' }));
    await api.send({ type: 'w' });
    expect((await hooks.until('call'))[0].text).toBe(ODD);
    expect((await hooks.until('written'))[0].text).toBe(`[${ODD},${ODD}]`);
    expect((await api.list('/v1/workflows')).at(-1).description).toBe('a\0\ud83d');

    const workflows = [workflow([{ id: 'a', http: { url: 'https://api.example/', body: '{{ event.data }}' } }])];
    const timeline = [{ at: span.start, event: { type: 'w', data: 'ODD' } }];
    expect(holdsOdd((await api.call('POST', '/v1/simulations', withOdd({ ...span, workflows, timeline }))).text)).toBe(
      true,
    );
  });

  it.each(['a\0b', 'a\ud83d'])('%j is refused as a name, or fails its own step, and spoils no batch', async (odd) => {
    const token = '{{ event.data.odd }}';
    const call = { delay: '1 day', http: { url: hooks.url('named') } };
    const cursor = (position: unknown) => Buffer.from(JSON.stringify(position)).toString('base64url');
    const refused = [
      ...['id', 'source', 'type', 'subject'].map((name) => ['POST', '/v1/events', { type: 't', [name]: odd }]),
      ['POST', '/v1/keys', { role: 'viewer', name: odd }],
      ['POST', '/v1/workspaces', { name: 'odd', kafkaTopics: [odd] }],
      ['POST', '/v1/workspaces', { name: 'odd', mailSenders: [`${odd}@example.com`] }],
      ['PUT', '/v1/secrets/ODD', { value: 'a-long-enough-value', hosts: [odd] }],
      ['PUT', '/v1/later/named', { ...call, throttle: { key: odd, limit: 1, per: '1 second' } }],
      ...['workflow', 'step', 'subject'].map((name) => ['POST', '/v1/waits/cancel', { [name]: odd }]),
      ['POST', '/v1/actions/replay', { subject: odd }],
      ['PUT', '/v1/workflows/w', { ...workflow(logs(1)), trigger: { event: odd } }],
      ['POST', '/v1/workflows/w/test', { event: { subject: odd } }],
    ];
    for (const [method, path, body] of refused) {
      expect([path, body, (await api.call(method, path, body)).status]).toEqual([path, body, 422]);
    }
    for (const list of ['waits', 'schedules', 'queues', 'workflows', 'secrets', 'dead-letters', 'runs', 'actions']) {
      for (const position of [odd, [0, odd], { at: 0, id: odd }]) {
        const { status } = await api.call('GET', `/v1/${list}?cursor=${cursor(position)}`);
        expect([list, position, status < 500]).toEqual([list, position, true]);
      }
    }

    const steps = Object.entries({
      lock: { lock: token, log: 'x' },
      queue: { delay: { for: '1 ms', queue: token } },
      throttle: { throttle: { key: token, limit: 9, per: '1 second' }, log: 'x' },
      type: { emit: { type: token } },
      subject: { emit: { type: 'named', subject: token } },
      until: { delay: { until: token } },
      zone: { delay: { for: '1 day', timezone: token } },
      host: { http: { url: `https://${token}.example/`, allowHosts: ['api.example'] } },
      log: { log: token },
      match: { waitFor: { event: 'reply', match: 'data.odd' } },
    }).map(([id, step]) => ({ id, needs: [], ...step }));
    await api.publish('named', steps);
    const { ids } = await api.send(['named', 'reply'].map((type) => ({ type, data: { odd }, note: odd })));
    const [run] = await api.untilEnded({ event: ids[0] });
    expect(run.steps.filter(({ status }) => status !== 'failed').map(({ id }) => id)).toEqual(['log', 'match']);
    expect(await api.list('/v1/dead-letters')).toEqual([]);
  });
});

describe('a hostile workflow', () => {
  const SPIN = '{% for a in event.data.list %}{% for b in event.data.list %}{% endfor %}{% endfor %}';
  const steps = logs(199, SPIN).map((step) => ({ ...step, onError: 'continue' }));
  const data = { list: range(1000) };

  it('fails its own steps, in a simulation too', async () => {
    const hostile = {
      id: 'cel',
      needs: [],
      if: 'event.data.list.all(a, event.data.list.all(b, event.data.list.all(c, true)))',
      log: 'x',
    };
    const timeline = [{ at: span.start, event: { type: 'w', data } }];
    const { runs } = await api.ok('POST', '/v1/simulations', {
      ...span,
      workflows: [workflow([steps[0], hostile])],
      timeline,
    });
    expect(told(runs[0])).toEqual({ s0: 'failed too_costly', cel: 'failed bad_condition' });
  });

  // Left alone, this is hours of work. The stack is stopped with it still under way.
  it('holds up neither due waits nor health checks: 200 steps, in a loop, for 1,000 events', async () => {
    await api.publish('hostile', [{ id: 'each', loop: 'event.data.list', steps }]);
    await api.send(range(1000).map(() => ({ type: 'hostile', data })));
    await until('it has begun', async () => (await api.get('/v1/runs?workflow=hostile&limit=1')).items[0], {
      timeoutMs: 150_000,
    });
    await api.ok('PUT', '/v1/later/meanwhile', { delay: '1 second', http: { url: hooks.url('meanwhile') } });
    await until('the wait ends', () => hooks.hits('meanwhile')[0], { timeoutMs: 150_000 });
    expect((await api.call('GET', '/health/live')).status).toBe(200);
    expect(await api.list('/v1/dead-letters')).toEqual([]);
  }, 400_000);
});
