import { describe, expect, it } from '@jest/globals';
import { at, log, pause, play } from '../play.fixture.js';
import { compare, instant, recorded } from './backtest.fixture.js';

const MINUTE = 60_000;
const call = (id: string, body: unknown = {}, more = {}) => ({
  id,
  http: { url: 'https://a.example/', body },
  ...more,
});
const many = (count: number, make) => Array.from({ length: count }, (_, n) => make(n));
const orders = (count = 10) => many(count, (n) => recorded(n, 'go', { n }, `u${n}`));
const jittered = { delay: { for: '1 hour', jitter: '1 hour' } };
const telling = { run: '{{ run.id }}', event: '{{ event.id }}', at: '{{ now }}' };

describe('the difference', () => {
  it('has calls added, dropped, moved and changed, each with its event', async () => {
    const events = orders();
    const result = await compare(
      {
        steps: [
          call('same'),
          call('old'),
          call('sum', { n: '{{ event.data.n }}', x: 1 }),
          pause('p', 60),
          call('late'),
        ],
      },
      {
        steps: [
          call('new', {}, { if: 'event.data.n < 4' }),
          call('same'),
          call('sum', { x: 1, n: '{{ event.data.n | times: 2 }}' }),
          pause('p', 90),
          call('late'),
        ],
      },
      [...events, recorded(5, 'other')],
    );
    expect(result.found).toEqual({ 'added new': 4, 'dropped old': 10, 'moved late': 10, 'changed sum': 9 });
    expect(result).toMatchObject({ events: 10, unchanged: 11, calls: { published: 40, draft: 34 }, cutBy: undefined });
    const [, , moved, changed] = result.all;
    expect(moved.shiftMs).toEqual({ least: 30 * MINUTE, most: 30 * MINUTE });
    expect(changed.examples).toHaveLength(3);
    expect(changed.examples[0]).toMatchObject({ trace: { event: events[1].event }, fields: [['body', 'n']] });
  });

  it('is none for the same workflow, whatever it reads of ids, the clock and chance', async () => {
    const emit = { id: 'tell', emit: { type: 'told', data: telling } };
    const workflow = { steps: [{ id: 'each', loop: [1, 2], steps: [call('a', telling, jittered), emit] }] };
    const others = [{ name: 'next', trigger: { event: 'told' }, steps: [call('b', telling, jittered)] }];
    expect(await compare(workflow, workflow, orders(), { others })).toMatchObject({ all: [], unchanged: 60 });
  });

  it('keeps the jitter and ids of a run when other runs and steps come and go', async () => {
    const steps = [call('a', telling, jittered), { id: 'tell', emit: { type: 'told' } }];
    const others = [{ name: 'next', trigger: { event: 'told' }, steps: [call('b', telling, jittered)] }];
    const draft = { trigger: { event: 'go', if: 'event.data.n > 4' }, steps: [log('first'), ...steps] };
    const { found, unchanged } = await compare({ steps }, draft, orders(), { others });
    expect(found).toEqual({ 'added first': 5, 'dropped a': 5, 'dropped tell': 5, 'dropped next.b': 5 });
    expect(unchanged).toBe(15);
  });

  it.each(['{{ now }}', '{{ current_unix_timestamp }}', "{{ 'now' | date: '%H:%M' }}"])(
    'does not take %s in a moved call for a change',
    async (at) => {
      const version = (minutes: number, n: number) => ({ steps: [pause('p', minutes), call('a', { at, n })] });
      expect((await compare(version(5, 1), version(9, 1), orders())).found).toEqual({ 'moved a': 10 });
      const { all } = await compare(version(5, 1), version(9, 2), orders());
      expect(all[1]).toMatchObject({
        kind: 'changed',
        count: 10,
        examples: many(3, () => ({ fields: [['body', 'n']] })),
      });
    },
  );

  it('sees a change in how a moved call tells the time', async () => {
    const version = (minutes: number, at: string) => ({ steps: [pause('p', minutes), call('a', { at })] });
    const { found } = await compare(version(5, '{{ now }}'), version(9, '{{ current_unix_timestamp }}'), orders());
    expect(found).toEqual({ 'moved a': 10, 'changed a': 10 });
  });

  it('matches loop items by index, and tells equal ids of two sources apart', async () => {
    const version = (loop: number[]) => ({ steps: [{ id: 'each', loop, steps: [call('a', '{{ item }}', jittered)] }] });
    const events = ['x', 'y'].map((source) => recorded(0, 'go', {}, 'u1', { id: '1', source }));
    const { found, all, unchanged } = await compare(version([1, 2]), version([1, 5, 3]), events);
    expect([found, unchanged]).toEqual([{ 'added a': 2, 'changed a': 2 }, 2]);
    expect(all.map(({ examples }) => examples[0].indexes)).toEqual([[2], [1]]);
  });

  it('counts waits that end after the period', async () => {
    const version = (days: number) => ({ steps: [call('a', {}, { delay: `${days} days` })] });
    const { found, lastAt } = await compare(version(30), version(400), orders());
    expect([found, lastAt]).toEqual([{ 'moved a': 10 }, instant(9 + 400 * 24 * 60)]);
  });

  it('adds every call of a workflow that was never published', async () => {
    expect((await compare(undefined, { steps: [call('a')] }, orders())).found).toEqual({ 'added a': 10 });
  });

  it('names the step that fails, not the blocks around it, and in which version', async () => {
    const version = (a: string, b: string) => ({
      steps: [
        { id: 'block', needs: [], steps: [call('a', a)] },
        call('b', b, { needs: [] }),
        call('both', '{{ event.data.none }}', { needs: [] }),
        { id: 'soon', needs: [], later: { until: a.replace('ok', 'tomorrow') }, steps: [log('c')] },
      ],
    });
    const { found, all } = await compare(
      version('ok', '{{ event.data.x }}'),
      version('{{ event.data.x }}', 'ok'),
      orders(1),
    );
    expect(found).toEqual({
      ...{ 'dropped a': 1, 'broken a': 1, 'added b': 1, 'mended b': 1 },
      ...{ 'failing both': 1, 'dropped c': 1, 'broken soon': 1 },
    });
    expect(all.find(({ kind }) => kind === 'broken').examples[0].draft.failure.code).toBe('missing_value');
  });

  it.each([
    ['bad_condition', { trigger: { event: 'go', if: 'event.data.none > 1' } }],
    ['deadline', { limits: { run: '1 minute' } }],
  ])('shows a run that ends with %s', async (code, more) => {
    const steps = [call('a', {}, { delay: '{{ event.data.n | plus: 5 }} minutes' })];
    const { found, all } = await compare({ steps }, { steps, ...more }, orders(2));
    expect([found, all[1].examples[0].draft.failure.code]).toEqual([{ 'dropped a': 2, broken: 2 }, code]);
  });
});

describe('what is played', () => {
  const steps = [call('a', {}, { delay: '1 hour' })];

  it('includes events that cancel, in the order of acceptance', async () => {
    const events = [recorded(30, 'paid', {}, 'u1'), recorded(90, 'paid', {}, 'u2'), ...orders(3)];
    const result = await compare({ steps }, { steps, cancelOn: [{ event: 'paid', match: 'subject' }] }, events);
    expect(result).toMatchObject({ events: 5, unchanged: 2, found: { 'dropped a': 1 } });
  });

  it('includes events that wake', async () => {
    const version = (timeout: string) => ({
      steps: [
        { id: 'w', waitFor: { event: 'paid', match: 'subject', timeout } },
        call('a', '{{ steps.w.output.timedOut }}'),
      ],
    });
    const events = [...orders(3), recorded(10, 'paid', {}, 'u0'), recorded(100, 'paid', {}, 'u1')];
    const { found, unchanged } = await compare(version('1 hour'), version('2 hours'), events);
    expect([found, unchanged]).toEqual([{ 'moved a': 2, 'changed a': 1 }, 1]);
  });

  it("obeys the workspace's zone, calendars, variables and switches", async () => {
    const settings = { timezone: 'Asia/Tokyo', calendars: { shop: { holidays: ['2027-06-08'] } } };
    const version = (more) => ({
      steps: [call('off', more), call('a', '{{ vars.x }}', { delay: { for: '1 business day', at: '09:00', ...more } })],
    });
    const more = { settings, vars: { x: 'y' }, off: ['off'] };
    const { all } = await compare(version({}), version({ calendar: 'shop' }), orders(1), more);
    const examples = [
      { published: { at: Date.parse('2027-06-08T00:00Z') }, draft: { at: Date.parse('2027-06-09T00:00Z') } },
    ];
    expect(all).toMatchObject([{ kind: 'moved', step: 'a', examples }]);
  });

  it('reads subjects many at a time, and only if a workflow reads attributes', async () => {
    const subjects = Object.fromEntries(many(300, (n) => [`u${n}`, { vip: n % 3 === 0 }]));
    const version = (more) => ({ steps: [call('a', '{{ subject.id }}', more)] });
    const { found, asked } = await compare(version({}), version({ if: 'subject.vip' }), orders(300), { subjects });
    expect([found, asked.length]).toEqual([{ 'dropped a': 200 }, 2]);
    expect((await compare(version({}), version({}), orders(300), { subjects })).asked).toEqual([]);
  });

  it('applies recorded updates and each side’s own set steps to the subjects of today', async () => {
    const version = (plan: string) => ({
      steps: [{ id: 's', set: { plan } }, call('a', '{{ subject }}', { delay: { until: '{{ subject.visit }}' } })],
    });
    const events = [recorded(0), recorded(5, 'morrow.subject.updated', { visit: at(20) })];
    const { all } = await compare(version('x'), version('y'), events, {
      subjects: { u1: { visit: at(60), name: 'Ann' } },
    });
    const { draft, fields } = all.find(({ step }) => step === 'a').examples[0];
    expect([draft.at, fields, draft.request]).toEqual([
      instant(20),
      [['body', 'plan']],
      expect.stringContaining('Ann'),
    ]);
  });

  it('raises anew what its own runs raised, and takes from the log what others did', async () => {
    const emitted = (workflow: string) =>
      recorded(0, 'told', {}, 'u1', { source: `morrow/workflows/${workflow}`, depth: 1 });
    const teller = { steps: [{ id: 'tell', emit: { type: "to{{ 'ld' }}" } }] };
    const hearer = { trigger: { event: 'told' }, steps: [log('heard')] };
    const others = [{ ...hearer, name: 'next' }];
    const down = await compare(teller, teller, [recorded(0), emitted('w'), emitted('third')], { others });
    expect(down).toMatchObject({ events: 2, runs: { published: 3, draft: 3 }, all: [] });
    const up = await compare(hearer, hearer, [recorded(0), emitted('first')], {
      others: [{ ...teller, name: 'first' }],
    });
    expect(up).toMatchObject({ events: 1, runs: { published: 1, draft: 1 } });
  });

  it('follows a moved emit and a new error into other workflows', async () => {
    const version = (minutes: number, text: string) => ({
      steps: [pause('p', minutes), { id: 'tell', emit: { type: 'told' } }, { id: 'say', log: text }],
    });
    const others = [
      { name: 'next', trigger: { event: 'told' }, steps: [call('a', telling, jittered)] },
      { name: 'alert', trigger: { event: 'morrow.run.errored' }, steps: [call('page')] },
    ];
    const { found } = await compare(version(5, 'x'), version(500, '{{ event.data.x }}'), orders(2), { others });
    expect(found).toEqual({
      'moved tell': 2,
      'moved next.a': 2,
      'dropped say': 2,
      'broken say': 2,
      'added alert.page': 2,
    });
  });

  it('ticks a schedule through the period and no further', async () => {
    const version = (cron: string) => ({
      trigger: { schedule: { cron } },
      steps: [call('a', telling, { delay: '10 minutes' })],
    });
    const result = await compare(version('0 * * * *'), version('0 */2 * * *'), []);
    expect(result).toMatchObject({ events: 0, unchanged: 13, found: { 'dropped a': 12 } });
  });

  it('matches the runs of a forEach by subject', async () => {
    const subjects = Object.fromEntries(many(450, (n) => [`u${n}`, { n }]));
    const version = (forEach: string) => ({ forEach, steps: [call('a', telling, jittered)] });
    const result = await compare(version('subject.n >= 50'), version('subject.n < 430'), orders(2), { subjects });
    expect(result).toMatchObject({ unchanged: 760, found: { 'added a': 100, 'dropped a': 40 } });
    expect(result.asked).toHaveLength(3);
  });

  it('makes the calls that the simulator makes, through queues, locks, throttles and overlap', async () => {
    const throttle = { key: '{{ subject.id }}', limit: 1, per: '20 minutes' };
    const workflow = {
      overlap: { policy: 'replace', key: '{{ event.data.n | modulo: 7 }}' },
      steps: [call('a', {}, { throttle }), call('b', {}, { delay: { for: '4 minutes', queue: true }, lock: 'x' })],
    };
    const events = many(40, (n) => recorded(n * 3, 'go', { n }, `u${n % 5}`));
    const timeline = events.map(({ event }, n) => ({ at: event.time, event: { ...event, data: { n } } }));
    const { actions } = play(workflow, timeline).simulation;
    const { calls, lastAt } = await compare(undefined, workflow, events);
    expect([calls.draft, lastAt]).toEqual([actions.length, Date.parse(actions.at(-1).at)]);
  });
});

describe('its limits', () => {
  const version = (delay: string) => ({ steps: [call('a', '{{ event.data }}', { delay })] });

  it('holds only the runs that are under way', async () => {
    const draft = { ...version('2 minutes'), trigger: { event: 'go', if: 'event.data.n < 500' } };
    const result = await compare(version('1 minute'), draft, orders(1000), { mostBytes: 50_000 });
    expect(result).toMatchObject({ events: 1000, cutBy: undefined, found: { 'moved a': 500, 'dropped a': 500 } });
  });

  it('takes no more events when memory runs short, and plays out those that it took', async () => {
    const result = await compare(version('2 days'), version('3 days'), orders(1000), { mostBytes: 500_000 });
    expect(result.events).toBeLessThan(1000);
    expect(result).toMatchObject({ cutBy: 'memory', until: instant(result.events - 1), unfinishedRuns: 0 });
    expect(result.found).toEqual({ 'moved a': result.events });
  });

  it('reports nothing false wherever its time runs out', async () => {
    for (let limit = 1; limit < 120; limit += 3) {
      let asked = 0;
      const timeSpent = () => ++asked / limit;
      const result = await compare(version('2 days'), version('3 days'), orders(20), { timeSpent });
      const { 'moved a': moved = 0, ...wrong } = result.found;
      expect([wrong, result.cutBy, moved + result.unfinishedRuns]).toEqual([{}, 'time', result.events]);
    }
  });
});
