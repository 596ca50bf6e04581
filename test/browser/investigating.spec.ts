import { createHmac } from 'node:crypto';
import { afterAll, expect, it } from '@jest/globals';
import { startReceiver, until } from '../stack/index.js';
import { confirm, look, screenshot, useConsole } from './console.fixture.js';

const site = useConsole();
const receiver = await startReceiver();
afterAll(() => receiver.close());

const button = (within, name) => within.getByRole('button', { name, exact: true });
const field = (within, label) => within.getByLabel(label, { exact: true });
const row = (within, text) => within.getByRole('row').filter({ hasText: text });
const go = (page, name) => page.getByRole('navigation').getByRole('link', { name }).press('Enter');
const call = (id, more = {}) => ({ id, http: { url: `${receiver.url}/${id}`, body: '{{ event.data }}' }, ...more });

it('tells what each event did, why a subject was sent something, and erases the subject', async () => {
  const { api } = site.stack;
  const ada = 'ada/1?#%@example.com';
  await api.publish('review-request', [call('receipt'), call('ask', { delay: '7 days' })], {
    trigger: { event: 'order.completed', if: 'event.data.total > 20' },
    cancelOn: [{ event: 'order.refunded', match: 'data.order' }],
  });
  await api.ok('PUT', `/v1/subjects/${encodeURIComponent(ada)}`, { plan: '<b>Gold</b>' });
  const page = await site.open('/events');
  await page.getByRole('tab', { name: 'All events' }).waitFor();
  const order = (type, subject, order, total = 84) => ({
    type,
    subject,
    source: 'shop',
    id: `${type.at(6)}-${order}`,
    data: { order, total },
  });
  await api.send([
    order('order.completed', 'grace@example.com', 1040),
    order('order.completed', 'alan@example.com', 1041, 5),
    order('order.completed', ada, 1042),
    order('order.refunded', 'grace@example.com', 1040),
    order('order.refunded', 'radia@example.com', 977),
    order('order.complete', 'leslie@example.com', 1043),
  ]);
  await row(page, 'leslie').getByText('Did you mean "order.completed"?').waitFor();
  await row(page, 'alan').getByText('event.data.total > 20').waitFor();
  await row(page, 'radia').getByText('No run was listening').waitFor();
  await row(page, 'r-1040').getByText('Cancelled').waitFor();
  await look(page, 'events');
  await page.getByRole('tab', { name: 'Unused types' }).click();
  await page.getByRole('link', { name: 'order.complete', exact: true }).click();
  await row(page, 'leslie').waitFor();
  expect([await field(page, 'Type').inputValue(), await page.getByRole('row').count()]).toEqual(['order.complete', 2]);

  await go(page, 'Subjects');
  await field(page, 'Subject').fill(` ${ada} `);
  await page.keyboard.press('Enter');
  const part = (name) => page.getByRole('region', { name });
  await row(part('What was sent'), 'review-request / receipt').getByRole('link', { name: 'order.completed' }).waitFor();
  await row(part('Still to come'), 'ask').getByText('in 7 days').waitFor();
  await part('Attributes').getByText('<b>Gold</b>').waitFor();
  await look(page, 'subject');

  await button(row(part('Events'), 'c-1042'), 'View').press('Enter');
  await page.getByRole('dialog').getByText('"order": 1042').waitFor();
  await look(page, 'event');
  await button(page, 'Use as the sample').press('Enter');
  await page.getByRole('tab', { name: 'Preview' }).click();
  expect(JSON.parse(await field(page, 'Event data').inputValue())).toEqual({ order: 1042, total: 84 });

  await go(page, 'Runs');
  await page.getByRole('link', { name: ada }).click();
  await button(page, 'Erase').click();
  await page.getByRole('dialog').getByText('has 1 run').waitFor();
  await confirm(page, 'Erase for good');
  await page.getByText(/Removed: 1 run, \d events?, and 0 dead letters/).waitFor();
  await page.getByText('None are stored').waitFor();
  await page.getByText('Nothing is waiting').waitFor();
  await screenshot(page, 'subject-erased');
  expect(await api.list('/v1/runs', { subject: ada })).toEqual([]);
});

it('sets up a source, shows its deliveries, previews a change on one, and overwrites nobody unasked', async () => {
  const { api } = site.stack;
  const page = await site.open('/sources');
  await page.getByRole('link', { name: 'New source' }).press('Enter');
  await field(page, 'Name').fill('shop ');
  await field(page, 'Verified as').selectOption('hmac');
  await field(page, 'Header').fill('X-Sign');
  await field(page, 'Type').fill('order.{{ body.status }}');
  await button(page, 'New secret').click();
  await page.getByRole('dialog').getByLabel('Name').fill('SHOP');
  await page.getByRole('dialog').getByLabel('Value').fill('sesame');
  await confirm(page, 'Store');
  await page.getByLabel('A Kafka topic').check();
  await page.getByLabel('A change to a subject').check();
  await field(page, 'Topic').fill('orders');
  await screenshot(page, 'source-kafka');
  await page.getByLabel('A webhook').check();
  await page.getByLabel('An event', { exact: true }).check();
  await button(page, 'Save').dblclick();
  await page.getByText('Nothing has come yet').waitFor();
  expect((await api.get('/v1/sources/shop')).document).toEqual({
    source: 'shop',
    webhook: { verify: { hmac: { header: 'x-sign' } }, secret: 'SHOP' },
    event: { type: 'order.{{ body.status }}' },
  });

  const address = await page.getByRole('group', { name: 'Webhook address' }).innerText();
  for (const [body, key] of [
    ['{"status":"paid","buyer":"lin","n":9007199254740993,"password":"hunter22"}', 'sesame'],
    ['{"buyer":"sam"}', 'sesame'],
    ['{}', 'wrong'],
  ]) {
    await fetch(address, {
      method: 'POST',
      body,
      headers: { 'x-sign': createHmac('sha256', key).update(body).digest('hex') },
    });
  }
  const mapped = page.getByRole('group', { name: 'What it maps to' });
  await page.getByText('not made with a secret of this source').waitFor();
  await mapped.getByText('It would become a dead letter').waitFor();
  await page.getByRole('radio', { name: /Mapped/ }).check();
  await field(page, 'Subject').fill('{{ body.buyer }}');
  await mapped.getByText('lin', { exact: true }).waitFor();
  expect(await mapped.innerText()).toMatch(/order.paid[^]*9007199254740993[^]*"password": "\*\*\*"/);
  await look(page, 'source');

  const { document } = await api.get('/v1/sources/shop');
  await api.ok('PUT', '/v1/sources/shop', { ...document, description: 'Theirs' });
  await button(page, 'Save').click();
  await page.getByRole('dialog').getByText('Theirs').first().waitFor();
  await confirm(page, 'Replace theirs');
  await page.getByText('Not saved').waitFor({ state: 'detached' });
  expect((await api.get('/v1/sources/shop')).document).toEqual({
    ...document,
    event: { ...document.event, subject: '{{ body.buyer }}' },
  });
  await go(page, 'Sources');
  await row(page, '/hooks/default/shop').getByText('Ready').waitFor();
  await look(page, 'sources');
});

it('pauses a step, says so on every page, ends the pause at a rate, and lists both in the audit trail', async () => {
  const { api } = site.stack;
  await api.publish('crm-sync', [call('upsert')]);
  const page = await site.open('/pauses');
  await button(page, 'Pause').press('Enter');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('A step').check();
  await dialog.getByRole('combobox', { name: 'Workflow' }).click();
  await page.getByRole('option', { name: 'crm-sync' }).click();
  await dialog.getByRole('combobox', { name: 'Step' }).click();
  await page.getByRole('option', { name: 'upsert' }).click();
  await dialog.getByLabel('An endpoint').check();
  await dialog.getByLabel('A step').check();
  await field(dialog, 'Reason').fill('CRM outage');
  await field(dialog, 'Until').fill('2 hours');
  await dialog.getByText(/This pauses the step “upsert” of “crm-sync”.*ends by itself/).waitFor();
  await look(page, 'pause-form');
  await confirm(page, 'Pause');

  await api.send([{ type: 'crm-sync' }, { type: 'crm-sync' }]);
  const [{ id }] = await api.list('/v1/pauses');
  await api.untilWaits({ pause: id }, 2);
  await go(page, 'Events');
  await page.getByRole('status', { name: 'Pauses' }).getByRole('link').press('Enter');
  await page.getByRole('link', { name: '2 actions' }).waitFor();
  await look(page, 'pauses');
  await page.getByRole('link', { name: '2 actions' }).click();
  await row(page, 'A pause').nth(1).waitFor();
  expect(await field(page, 'Held by the pause').inputValue()).toBe(id);
  await page.goBack();

  await button(page, 'End').click();
  await dialog.getByText('holds 2 actions').waitFor();
  await field(dialog, 'Actions a second').fill('1,000');
  await button(dialog, 'End the pause').click();
  await dialog.getByText('is not a rate').waitFor();
  expect(receiver.hitsAt('/upsert')).toEqual([]);
  await field(dialog, 'Actions a second').fill(' 50 ');
  await confirm(page, 'End the pause');
  await receiver.untilHits('/upsert', 2);
  await until('the pause is gone', async () => (await api.list('/v1/pauses')).length === 0);

  await page.goto(`${site.url}/#/settings?tab=audit`);
  await page.reload();
  await row(page, 'pause.end').getByText('50', { exact: true }).waitFor();
  await row(page, 'pause.begin').getByText('upsert').waitFor();
  expect(await page.getByRole('status', { name: 'Pauses' }).count()).toBe(0);
  await look(page, 'audit');
});
