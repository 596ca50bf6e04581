import { afterAll, expect, it } from '@jest/globals';
import { until } from '../../../test/stack/until.js';
import { startResolver } from './resolver.fixture.js';

const morrow = await startResolver();
afterAll(() => morrow.close());

const WAIT = [{ id: 'wait', delay: '1 day' }];
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const read = async (query, path = '') => (await morrow.call('GET', `/v1/event-log${path}?${query}`)).body;
const itemsOf = async (id) => (await read(`id=${id}`)).items;
const effectsOf = async (id) => (await itemsOf(id))[0]?.effects;
const codesOf = async (id) => (await effectsOf(id))?.map(({ code }) => code);
const untilEffects = (id, isDone = (effects) => effects.length > 0) =>
  until(`${id} has its effects`, async () => {
    const effects = await effectsOf(id);
    return effects && isDone(effects) && effects;
  });

let count = 0;
async function send(type, subject?, data?, id = `id-${++count}`) {
  await morrow.call('POST', '/v1/events', { id, type, subject, data });
  await morrow.settled();
  return id;
}

it('tells what a trigger made of an event', async () => {
  const overlap = { policy: 'skip', key: '{{ subject.id }}' };
  await morrow.publish('big', WAIT, { trigger: { event: 'order', if: 'event.data.total > 20' }, overlap });
  const first = await send('order', 'u1', { total: 30 });
  const [{ id: run }] = await morrow.runs('big');
  expect(await itemsOf(first)).toEqual([
    {
      event: { id: first, source: 'api', type: 'order', subject: 'u1', time: expect.any(String), data: { total: 30 } },
      acceptedAt: expect.any(String),
      effects: [{ workflow: 'big', run, code: 'started', detail: 'It started this run.' }],
    },
  ]);
  expect(await effectsOf(await send('order', 'u1', { total: 30 }))).toMatchObject([{ code: 'overlap', run }]);
  expect(await effectsOf(await send('order', 'u2', { total: 3 }))).toEqual([
    { workflow: 'big', code: 'condition_unmet', detail: 'event.data.total > 20' },
  ]);
  expect(await untilEffects(await send('oder'))).toEqual([
    { code: 'no_workflow', detail: 'No workflow listens for this type. Did you mean "order"?' },
  ]);
  const [failed] = await effectsOf(await send('order', 'u2', {}));
  expect(failed).toMatchObject({ code: 'failed', run: (await morrow.runs('big'))[1].id });
  expect(failed.detail).toContain('cannot be evaluated');

  await morrow.publish('both', WAIT, { trigger: { all: [{ event: 'left' }, { event: 'right' }] } });
  expect(await effectsOf(await send('left', 'u1'))).toMatchObject([
    { code: 'incomplete', detail: 'Still to come: right.' },
  ]);
  expect(await codesOf(await send('right'))).toEqual(['incomplete']);
  expect(await codesOf(await send('right', 'u1'))).toEqual(['started']);

  await morrow.publish('newest', WAIT, { overlap: { ...overlap, policy: 'replace' } });
  const [{ run: older }] = await effectsOf(await send('newest', 'u1'));
  expect(await effectsOf(await send('newest', 'u1'))).toMatchObject([
    { code: 'started' },
    { code: 'cancelled', run: older },
  ]);
});

it('names a workflow that is switched off, whether or not another takes the event', async () => {
  await morrow.publish('off', WAIT);
  expect((await morrow.call('PUT', '/v1/workflows/off/enabled', { enabled: false })).status).toBe(200);
  expect(await untilEffects(await send('off'))).toMatchObject([{ workflow: 'off', code: 'not_live' }]);
  await morrow.publish('on', WAIT, { trigger: { event: 'off' } });
  expect(await codesOf(await send('off'))).toEqual(['not_live', 'started']);
});

it('tells of cancels, also by an event that came before the run', async () => {
  await morrow.publish('paid', WAIT, {
    cancelOn: [{ event: 'refund', match: 'data.order', if: 'incoming.data.full' }],
  });
  const [{ run }] = await effectsOf(await send('paid', 'u1', { order: 1 }));
  expect(await effectsOf(await send('refund', 'u1', { order: 2 }))).toEqual([
    { workflow: 'paid', code: 'no_match', detail: 'No run was listening for data.order = "2".' },
  ]);
  expect(await effectsOf(await send('refund', 'u1'))).toMatchObject([{ detail: 'The event has no data.order.' }]);
  const refund = async (data) => effectsOf(await send('refund', 'u1', { order: 1, ...data }));
  expect(await refund({ full: false })).toMatchObject([{ code: 'condition_unmet', run, detail: 'incoming.data.full' }]);
  expect(await refund({})).toMatchObject([{ code: 'failed', run }]);
  expect(await refund({ full: true })).toMatchObject([{ code: 'cancelled', run }]);

  const data = { order: 3, full: true };
  const [start, cancel] = await morrow.triggers([
    { type: 'paid', data },
    { type: 'refund', data },
  ]);
  await morrow.deliver('triggers', [cancel]);
  expect(await codesOf(cancel.event.id)).toEqual(['no_match']);
  await morrow.deliver('triggers', [start]);
  const [started] = await effectsOf(start.event.id);
  expect(await itemsOf(cancel.event.id)).toMatchObject([{ effects: [{ code: 'cancelled', run: started.run }] }]);
});

it('adds a later effect to its event, and gives it in the tail as it comes', async () => {
  await morrow.publish('ask', [{ id: 'answer', waitFor: { event: 'reply', match: 'subject' } }]);
  const [{ run }] = await effectsOf(await send('ask', 'u1'));
  const { cursor, items: before } = await read('limit=1', '/tail');
  expect(before).toMatchObject([{ event: { type: 'ask' } }]);
  const id = await send('reply', 'u1', { yes: true });
  const woke = { workflow: 'ask', run, code: 'woke', detail: 'Step answer.' };
  expect(await untilEffects(id)).toEqual([woke]);
  const first = await read(`limit=1&cursor=${cursor}`, '/tail');
  expect(first).toMatchObject({ items: [{ event: { id }, effects: [] }], more: true });
  const second = await read(`cursor=${first.cursor}`, '/tail');
  expect(second).toMatchObject({
    items: [{ event: { id, data: { yes: true } }, effects: [woke], later: true }],
    more: false,
  });
  expect(await read(`cursor=${second.cursor}`, '/tail')).toEqual({ items: [], cursor: second.cursor, more: false });
});

it('tells which waits a change of a subject moved', async () => {
  await morrow.publish('visit', [{ id: 'remind', delay: { until: '{{ subject.at }}' } }]);
  const at = new Date(Date.now() + 86_400_000).toISOString();
  const update = async (data) => effectsOf(await send('morrow.subject.updated', 'patient', data));
  expect(await update({ at })).toMatchObject([{ code: 'no_match' }]);
  const [{ run }] = await effectsOf(await send('visit', 'patient'));
  const later = new Date(Date.parse(at) + 3_600_000).toISOString();
  const [moved, ...others] = await update({ at: later });
  expect([moved, others]).toMatchObject([{ code: 'moved', workflow: 'visit', run }, []]);
  expect(Date.parse(/at (.*)\.$/.exec(moved.detail)[1])).toBe(Date.parse(later));
});

it('lists twenty of the runs that an event reaches, and counts the rest', async () => {
  const updates = many(450, (n) => ({ type: 'morrow.subject.updated', subject: `m${n}`, data: { member: true } }));
  await morrow.deliver('triggers', await morrow.triggers(updates));
  const cancelOn = [{ event: 'closed', match: 'data.sale' }];
  await morrow.publish('sale', WAIT, { forEach: 'has(subject.member) && event.data.sale > 0', cancelOn });
  for (const [type, code] of [
    ['sale', 'started'],
    ['closed', 'cancelled'],
  ]) {
    const effects = await untilEffects(await send(type, undefined, { sale: 1 }), (list) => list.at(-1)?.more);
    expect(effects).toEqual([
      ...many(20, () => ({ workflow: 'sale', run: expect.any(String), code, detail: expect.any(String) })),
      { workflow: 'sale', code, more: 430, detail: 'And 430 more.' },
    ]);
  }
  expect(await untilEffects(await send('sale', undefined, { sale: 0 }))).toMatchObject([{ code: 'condition_unmet' }]);
});

it("shows an event that was sent twice as a duplicate, and none of Morrow's own repeats", async () => {
  await morrow.publish('once', WAIT);
  const [first, other] = await morrow.triggers([{ type: 'once' }, { type: 'once' }]);
  const resent = (trigger) => ({ ...trigger, sequence: trigger.sequence + 100 });
  await morrow.deliver('triggers', [first, first, other, resent(other), resent(other)]);
  await morrow.deliver('triggers', [first]);
  expect(await itemsOf(first.event.id)).toHaveLength(1);
  for (let round = 0; round < 2; round++) await morrow.deliver('triggers', [resent(first), first, resent(other)]);
  for (const { event } of [first, other]) {
    const items = await itemsOf(event.id);
    expect(items).toMatchObject([{ effects: [{ code: 'duplicate' }] }, { effects: [{ code: 'started' }] }]);
    expect(items[0].event).not.toHaveProperty('data');
  }
  const [read] = await morrow.triggers([{ type: 'once' }]);
  for (const [n, record] of ['t-0-1', 't-0-1', 't-0-2', 't-0-2'].entries())
    await morrow.deliver('triggers', [{ ...read, acceptedAt: read.acceptedAt + n, record }]);
  expect(await itemsOf(read.event.id)).toHaveLength(2);
});

it('gives one item for an event that takes several transactions', async () => {
  const steps = [{ id: 'each', loop: 'event.data.items', steps: WAIT }];
  for (const n of many(14, Number)) await morrow.publish(`wide${n}`, steps, { trigger: { event: 'wide' } });
  const { cursor } = await read('limit=1', '/tail');
  const id = await send('wide', undefined, { items: many(200, () => 'x'.repeat(1000)) });
  expect((await read(`cursor=${cursor}`, '/tail')).items.length).toBeGreaterThan(1);
  expect(await itemsOf(id)).toHaveLength(1);
  expect(await codesOf(id)).toEqual(many(14, () => 'started'));
});

it('records what a run emits, also when nothing listens for it', async () => {
  await morrow.publish('tell', [{ id: 'tell', emit: { type: 'told' } }]);
  await send('tell');
  expect((await read('source=morrow/workflows/tell')).items).toMatchObject([
    { event: { type: 'told' }, effects: [{ code: 'no_workflow' }] },
  ]);
});

it('stores large data once, for the run and the log', async () => {
  await morrow.publish('large', WAIT);
  const data = { text: 'marker'.repeat(2000) };
  const id = await send('large', undefined, data);
  expect((await itemsOf(id))[0].event.data).toEqual(data);
  const copies = await morrow.database.query(`select from (
    select lines from log.event_pages union all select run_start from resolver.runs union all select value from resolver.entries) t
    where lines like '%markermarker%'`);
  expect(copies).toHaveLength(1);
});

it('deletes an event with the last run that it started, and no namesake from another source', async () => {
  for (const name of ['keep', 'drop'])
    await morrow.publish(name, WAIT, { trigger: { any: [{ event: 'two' }, { event: name }] } });
  const [shared, own, other] = [await send('two'), await send('drop'), await send('drop')];
  await morrow.call('DELETE', '/v1/runs?workflow=drop');
  expect([await codesOf(shared), await itemsOf(own), await itemsOf(other)]).toEqual([['started', 'started'], [], []]);
  await send('two', undefined, undefined, shared);
  await morrow.call('POST', '/v1/events', { id: shared, source: 'elsewhere', type: 'nothing' });
  await until('all are there', async () => (await itemsOf(shared)).length === 3);
  await morrow.call('DELETE', `/v1/runs/${(await morrow.runs('keep'))[0].id}`);
  expect(await itemsOf(shared)).toMatchObject([{ event: { source: 'elsewhere' } }]);
});

it("masks an event's credentials, also where an effect repeats them", async () => {
  await morrow.publish('login', WAIT, { cancelOn: [{ event: 'logout', match: 'data.again' }] });
  const [item] = await itemsOf(await send('logout', 'u1', { password: 'hunter2hunter2', again: 'hunter2hunter2' }));
  expect(item).toMatchObject({ event: { data: { password: '***', again: '***' } }, effects: [{ code: 'no_match' }] });
  expect(JSON.stringify(item)).not.toContain('hunter2');
});
