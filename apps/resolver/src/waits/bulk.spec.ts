import { afterAll, expect, it } from '@jest/globals';
import { until } from '../../../../test/stack/until.js';
import { startResolver } from '../resolver.fixture.js';

const resolver = await startResolver({ MORROW_LOG_LEVEL: 'silent' });
afterAll(() => resolver.close());

const post = async (path, body?) => (await resolver.call('POST', `/v1/${path}`, body)).body;
const list = async (path) => (await resolver.call('GET', `/v1/${path}`)).body.items;
const send = (id, more = {}) => ({ id, http: { url: 'https://shop.example/' }, ...more });

async function start(type, count = 1) {
  await resolver.deliver('triggers', await resolver.triggers(Array(count).fill({ type, subject: 'ada' })));
}

const block = { id: 'w', later: '1 day', steps: [send('a'), send('b')] };
const later = { for: '5 days' };

it.each(
  [
    ['run-now', [block, { id: 'other', later: '2 days', steps: [send('c')] }], 'a starts, b follows'],
    ['cancel', [block], 'a dropped, b dropped'],
    ['cancel', [send('w', { delay: '1 day' }), send('next')], 'w dropped, next starts'],
    ['cancel', [{ id: 'w', delay: '1 day' }, send('next')], 'next dropped'],
    ['run-now', [{ id: 'w', delay: '1 day' }, send('next', { delay: '14 days' })], 'next waits'],
    ['run-now', [send('w', { delay: '1 day' })], 'w starts', {}, { cancelOn: [{ event: 'x', match: 'subject' }] }],
    ['run-now', [{ id: 'w', delay: '1 day' }, send('next', { if: 'false' })], 'next dropped'],
    ['reschedule', [send('w', { delay: '1 day', notAfter: '2 days' })], 'w expires', later],
    ['reschedule', [send('w', { delay: '1 day', notAfter: '6 days' })], '', later],
    ['reschedule', [{ ...block, steps: [send('a', { notAfter: '1 hour' })] }], '', later],
    ['reschedule', [{ ...block, steps: [send('a', { notAfter: '{{ event.data.by }}' })] }], 'a expires', later],
    ['reschedule', [block], 'w expires', later, { limits: { run: '3 days' } }],
  ].map(([verb, steps, told, time = {}, more = {}], n) => [verb, told, steps, time, more, `dry-${n}`]),
)('a dry run of %s tells "%s", and changes nothing', async (verb, told, steps, time, more, workflow) => {
  await resolver.publish(workflow, steps, more);
  const by = new Date(Date.now() + 3 * 86_400_000).toISOString();
  await resolver.deliver('triggers', await resolver.triggers([{ type: workflow, subject: 'ada', data: { by } }]));
  const [rows, audit] = [await resolver.rows('runs'), await list('audit')];
  const { count, preview } = await post(`waits/${verb}`, { workflow, step: 'w', dryRun: true, ...time });
  expect([count, preview.steps]).toEqual([1, [{ workflow, step: 'w', count: 1 }]]);
  expect(preview.effects.map(({ step, effect }) => `${step} ${effect}`).join(', ')).toBe(told);
  await resolver.settled();
  expect([await resolver.rows('runs'), await list('audit'), resolver.sent.actions]).toEqual([rows, audit, []]);
});

it.each([
  ['run-now', 'round', 'say starts, w waits'],
  ['cancel', 'round', 'w dropped, next dropped'],
  ['run-now', 'collect', 'say starts, w waits'],
  ['cancel', 'collect', 'w dropped, say dropped, next dropped'],
])('a dry run of %s on a %s tells "%s"', async (verb, kind, told) => {
  const workflow = `${verb}-${kind}`;
  const steps = [{ id: 'w', repeat: { every: '1 day' }, steps: [{ id: 'say', log: 'x' }] }, send('next')];
  await resolver.publish(workflow, steps, kind === 'collect' ? { collect: { for: '1 hour' } } : {});
  await start(workflow);
  await until('it waits', async () => (await list(`waits?workflow=${workflow}`))[0]?.kind === kind);
  const { preview } = await post(`waits/${verb}`, { workflow, dryRun: true });
  expect(preview.effects.map(({ step, effect }) => `${step} ${effect}`).sort()).toEqual(told.split(', ').sort());
});

it('counts more than it tries, and then reaches those alone, however often it is sent', async () => {
  const workflow = 'twice';
  await resolver.publish(workflow, [
    { id: 'first', delay: '1 day' },
    { id: 'second', delay: '14 days' },
  ]);
  await start(workflow, 1002);
  const { count, preview } = await post('waits/run-now', { workflow, dryRun: true });
  expect([count, preview]).toMatchObject([1002, { tried: 1000, effects: [{ step: 'second', count: 1000 }] }]);
  await start(workflow);
  const request = { workflow, asOf: preview.asOf };
  expect(await post('waits/run-now', request)).toEqual({ count: 1002, next: null });
  expect(await post('waits/run-now', request)).toEqual({ count: 0, next: null });
  expect(await list(`waits?workflow=${workflow}&step=first`)).toHaveLength(1);
});

it('goes on past a wait that is refused, and names it', async () => {
  await resolver.publish('short', [{ id: 'part', delay: '1 hour' }], { limits: { delay: '2 days' } });
  await resolver.publish('long', [{ id: 'part', delay: '1 day' }]);
  for (const type of ['short', 'long']) await start(type);
  const [short, long] = await list('waits?step=part');
  const outcome = { count: 1, refused: [{ wait: short.id, code: 'too_far' }] };
  expect(await post('waits/reschedule', { step: 'part', ...later, dryRun: true })).toMatchObject(outcome);
  expect(await post('waits/reschedule', { step: 'part', ...later })).toMatchObject(outcome);
  await post(`waits/${short.id}/cancel`);
  expect(await post('waits/cancel', { ids: [short.id, 'nonsense', long.id, long.id] })).toMatchObject({
    count: 1,
    refused: [{ code: 'too_late' }, { code: 'not_found' }],
  });
  expect((await post('waits/cancel', { ids: [long.id], all: true })).errors).toMatchObject([{ path: 'ids' }]);
});

it.each([
  ['hourly', 'hourly'],
  [true, 'paced/w'],
])('resets the queue %s once it is empty', async (queue, name) => {
  await resolver.publish('paced', [{ id: 'w', delay: { for: '1 hour', queue } }]);
  await start('paced', 5);
  expect((await post('queues/reset', { name })).code).toBe('not_empty');
  await post('waits/cancel', { workflow: 'paced' });
  expect((await resolver.call('POST', '/v1/queues/reset', { name })).status).toBe(204);
  expect((await post('queues/reset', { name })).code).toBe('not_found');
  await start('paced');
  const [{ dueAt }] = await list('waits?workflow=paced');
  expect(Math.round((Date.parse(dueAt) - Date.now()) / 3_600_000)).toBe(1);
  await post('waits/cancel', { workflow: 'paced' });
});

it('cancels the tick that is named, and never the next', async () => {
  await resolver.publish('yearly', [{ id: 'say', log: 'x' }], { trigger: { schedule: { cron: '0 0 1 1 *' } } });
  const [{ nextAt }] = await list('schedules');
  const path = `schedules/yearly/cancel?at=${nextAt}`;
  const answers = await Promise.all([post(path), post(path)]);
  expect(answers.map(({ code }) => code).sort()).toEqual(['too_late', undefined]);
  expect((await list('schedules'))[0].dropped).toEqual([{ at: nextAt, reason: 'cancelled' }]);
});

it('clears the runs that it has counted, and no later one', async () => {
  await resolver.publish('cleared', [{ id: 'w', delay: '1 day' }]);
  await start('cleared', 2);
  const clear = async (query) => (await resolver.call('DELETE', `/v1/runs?workflow=cleared&${query}`)).body;
  const { preview } = await clear('dryRun=true');
  expect(preview).toMatchObject({ ended: 0, unfinished: 2 });
  await resolver.deliver('triggers', await resolver.triggers([{ type: 'cleared' }], Date.parse(preview.asOf) + 1));
  await clear(`asOf=${preview.asOf}`);
  expect(await resolver.runs('cleared')).toMatchObject([{ status: 'waiting' }]);
});
