import { until } from '../stack/index.js';
import { range, useHooks } from './hooks.fixture.js';
import { api, unique } from './stack.fixture.js';

const hooks = useHooks();
const yearly = { schedule: { cron: '0 9 1 7 *', timezone: 'Europe/Berlin' } };
const hold = { id: 'p', delay: '9 days' };

it.concurrent('starts a run on its tick, and drops a tick while a run goes on', async () => {
  const [ticking, busy] = [unique('tick'), unique('busy')];
  const trigger = { schedule: { cron: '* * * * *' } };
  await api.publish(busy, [hold], { trigger });
  await api.ok('POST', `/v1/schedules/${busy}/run-now`);
  await api.publish(ticking, [hooks.step('x', ticking, {}, '{{ run.startedAt }}')], { trigger });

  const patient = { timeoutMs: 120_000, everyMs: 500 };
  const [hit] = await until('a tick', () => hooks.hits(ticking).length > 0 && hooks.hits(ticking), patient);
  const tick = Date.parse(hit.body.n);
  expect([tick % 60_000, hit.at >= tick]).toEqual([0, true]);
  const dropped = await until(
    'a dropped tick',
    async () => (await api.get(`/v1/schedules/${busy}`)).dropped[0],
    patient,
  );
  expect(dropped.reason).toBe('overlap');
  for (const name of [ticking, busy]) await api.ok('DELETE', `/v1/workflows/${name}`);
});

it.concurrent(
  'runs now without losing the tick, cancels one tick, and follows the switch and new versions',
  async () => {
    const name = unique('yearly');
    const schedule = `/v1/schedules/${name}`;
    await api.publish(name, [hooks.step('x', name, {}, 1)], { trigger: yearly });
    const { nextAt } = await api.get(schedule);
    expect(nextAt).toMatch(/-07-01T07:00:00Z$/);
    expect(await api.ok('POST', `${schedule}/run-now`)).toMatchObject({ nextAt, dropped: [] });
    await hooks.until(name);
    expect(await api.ok('POST', `${schedule}/cancel`)).toMatchObject({
      nextAt: Number(nextAt.slice(0, 4)) + 1 + nextAt.slice(4),
      dropped: [{ at: nextAt, reason: 'cancelled' }],
    });

    await api.ok('PUT', `/v1/workflows/${name}/enabled`, { enabled: false });
    expect((await api.call('POST', `${schedule}/run-now`)).status).toBe(404);
    expect((await api.list('/v1/schedules')).map(({ workflow }) => workflow)).not.toContain(name);
    await api.ok('PUT', `/v1/workflows/${name}/enabled`, { enabled: true });
    await api.publish(name, [hold], { trigger: { schedule: { cron: '0 9 1 8 *' } } });
    expect((await api.list('/v1/schedules')).find(({ workflow }) => workflow === name).nextAt).toMatch(
      /-08-01T09:00:00Z$/,
    );
  },
);

it.concurrent('ticks once at each interval from its start to its end, and then has no next tick', async () => {
  const name = unique('interval');
  const starts = Date.now() + 3000;
  const [first, last] = [starts, starts + 2000].map((at) => new Date(at).toISOString());
  const schedule = { every: '1 second', starts: first, ends: last };
  await api.publish(name, [hooks.step('x', name, {}, '{{ run.startedAt }}')], {
    trigger: { schedule },
    overlap: { policy: 'allow' },
  });
  // On a busy machine a tick may come before the publishing, or be overtaken by the next and listed as missed.
  const publishedAt = Date.now();
  const owed = [starts, starts + 1000, starts + 2000].filter((at) => at > publishedAt);
  const ticks = await until('it has ended', async () => {
    const { nextAt, dropped } = await api.get(`/v1/schedules/${name}`);
    const seen = [...hooks.hits(name).map(({ body }) => body.n), ...dropped.map(({ at }) => at)]
      .map(Date.parse)
      .filter((at) => at > publishedAt);
    return nextAt === undefined && seen.length >= owed.length && seen;
  });
  expect(ticks.sort((a, b) => a - b)).toEqual(owed);
  expect((await api.call('POST', `/v1/schedules/${name}/cancel`)).body.detail).toContain('has ended');
});

it.concurrent('starts a run for each subject that meets forEach, over several pages', async () => {
  const name = unique('digest');
  const readers = range(450).map((n) => ({
    type: 'morrow.subject.updated',
    subject: `${name}-${n}`,
    data: { list: n % 3 ? name : 'none', n },
  }));
  await api.send(readers);
  // Subjects are stored in no common order, so the last ones do not vouch for the rest.
  for (let from = 0; from < readers.length; from += 50) {
    await until('all are stored', () =>
      Promise.all(readers.slice(from, from + 50).map(({ subject }) => api.get(`/v1/subjects/${subject}`))),
    );
  }
  await api.publish(name, [hooks.step('x', name, {}, '{{ subject.n }}')], {
    trigger: yearly,
    forEach: `has(subject.list) && subject.list == '${name}'`,
  });
  await api.ok('POST', `/v1/schedules/${name}/run-now`);
  await hooks.until(name, 300);
  expect(hooks.numbers(name).sort((a, b) => a - b)).toEqual(range(450).filter((n) => n % 3));
});
