import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { startReceiver, until } from '../stack/index.js';
import { confirm, useConsole } from './console.fixture.js';

const site = useConsole();
let receiver;
let api;

beforeAll(async () => {
  ({ api } = site.stack);
  receiver = await startReceiver(({ path }) => (path === '/refusing' && receiver.hitsAt(path).length <= 3 ? 400 : 200));
});
afterAll(() => receiver?.close());

/** Starts a run for each subject, in which a later block holds a webhook for a week. */
async function waiting(name, subjects = ['ada']) {
  const http = { url: `${receiver.url}/${name}`, body: { to: '{{ subject.id }}' } };
  await api.publish(name, [{ id: 'week', later: '7 days', steps: [{ id: 'send', http }] }]);
  await api.send(subjects.map((subject) => ({ type: name, subject })));
  return api.untilWaits({ workflow: name }, subjects.length);
}

const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

it('runs a wait now, only once that is confirmed, and shows the result live', async () => {
  const [{ run }] = await waiting('now');
  const page = await site.open(`/runs/${run}`);
  await press(page, 'Run now');
  await confirm(page, 'Go back');
  expect(await api.list('/v1/waits', { run })).toHaveLength(1);
  await press(page, 'Run now');
  await confirm(page, 'Run now');
  await page.getByText('Attempt 1 · Answered 200').click();
  expect(await page.getByRole('group', { name: 'Request' }).innerText()).toContain('"to": "ada"');
  expect(receiver.hitsAt('/now')).toHaveLength(1);
});

it('cancels a wait, and then deletes its run', async () => {
  const [{ run }] = await waiting('cancel');
  const page = await site.open(`/runs/${run}`);
  await press(page, 'Cancel');
  await confirm(page, 'Cancel for good');
  await page.getByRole('listitem', { name: 'send' }).getByText('Cancelled', { exact: true }).waitFor();
  await press(page, 'Delete');
  await confirm(page, 'Delete run');
  await page.waitForURL(/#\/runs$/);
  expect((await api.call('GET', `/v1/runs/${run}`)).status).toBe(404);
  expect(receiver.hitsAt('/cancel')).toEqual([]);
});

it("reschedules in the viewer's zone, with a preview of the instant or the refusal", async () => {
  const [{ run }] = await waiting('move');
  const page = await site.open(`/runs/${run}`);
  const dialog = page.getByRole('dialog');
  await press(page, 'Reschedule');
  await dialog.getByText('Phrase').click();
  await dialog.getByLabel('In America/New_York').fill('03/04/2031');
  await dialog.getByRole('status').getByText('dateOrder').waitFor();
  expect(await dialog.getByRole('button', { name: 'Reschedule' }).isDisabled()).toBe(true);

  const year = new Date().getFullYear() + 2;
  await dialog.getByText('Date and time').click();
  await dialog.getByLabel('In America/New_York').fill(`${year}-07-01T09:30`);
  await dialog.getByText(/Jul 1, \d+, 1:30:00\sPM UTC$/).waitFor();
  await confirm(page, 'Reschedule');
  expect(await api.list('/v1/waits', { run })).toMatchObject([{ dueAt: `${year}-07-01T13:30:00Z` }]);
  await page
    .getByRole('listitem', { name: 'week' })
    .getByText(/Jul 1, \d+, 9:30:00\sAM EDT/)
    .waitFor();
});

it('acts on the selected waits, or on all that match, and on no others', async () => {
  await waiting('bystander');
  await waiting('bulk', ['ada', 'alan', 'grace', 'radia']);
  const page = await site.open('/waits?workflow=bulk');
  const bulk = page.getByRole('group', { name: 'In bulk' });
  for (const subject of ['ada', 'grace']) await page.getByLabel(`Select week ${subject}`).check();
  await press(bulk, 'Run now');
  await confirm(page, 'Run now');
  await page.getByText('Ended 2 waits.').waitFor();

  await bulk.getByText('0 selected').waitFor();
  expect(await bulk.getByRole('button').allInnerTexts()).toEqual(['Select all that match']);
  await press(bulk, 'Select all that match');
  await press(bulk, 'Cancel');
  await page.getByRole('dialog').getByText('every wait with workflow “bulk”').waitFor();
  await confirm(page, 'Cancel for good');
  await page.getByText('Cancelled 2 waits.').waitFor();
  await api.untilEnded({ workflow: 'bulk' }, 4);
  expect(
    receiver
      .hitsAt('/bulk')
      .map(({ body }) => body.to)
      .sort(),
  ).toEqual(['ada', 'grace']);
  expect(await api.list('/v1/waits', { workflow: 'bystander' })).toHaveLength(1);
});

it('says so when somebody else got to a wait first', async () => {
  const [{ id, run }] = await waiting('race');
  const page = await site.open(`/runs/${run}`);
  await press(page, 'Run now');
  await api.ok('POST', `/v1/waits/${id}/cancel`);
  await press(page.getByRole('dialog'), 'Run now');
  await page.getByText((await api.call('POST', `/v1/waits/${id}/run-now`)).body.detail).waitFor();
  expect(receiver.hitsAt('/race')).toEqual([]);
});

it('replays one failed action, and then the rest', async () => {
  await api.publish('refusing', [{ id: 'call', http: { url: `${receiver.url}/refusing` } }]);
  await api.send(['ada', 'alan', 'grace'].map((subject) => ({ type: 'refusing', subject })));
  await api.untilEnded({ workflow: 'refusing' }, 3);
  const page = await site.open('/actions?workflow=refusing&status=failed');
  const row = page.getByRole('row', { name: /alan/ });
  await press(row, 'Replay');
  await confirm(page, 'Replay');
  await row.getByText('Replayed').waitFor();
  await press(page, 'Replay all');
  await confirm(page, 'Replay all');
  await page.getByText('Replayed 2 actions.').waitFor();
  expect(await receiver.untilHits('/refusing', 6)).toHaveLength(6);

  await row.getByRole('link').click();
  await page.getByRole('link', { name: 'See the replay' }).click();
  await page.getByText('Attempt 1 · Answered 200').waitFor();
});

it('runs a schedule now and cancels its next tick', async () => {
  await api.publish('monthly', [{ id: 'say', log: 'Tick' }], { trigger: { schedule: { cron: '0 9 1 * *' } } });
  const { nextAt } = await api.get('/v1/schedules/monthly');
  const page = await site.open('/queues');
  await page.getByRole('link', { name: 'Schedules' }).click();
  await press(page, 'Run now');
  await confirm(page, 'Run now');
  await api.untilEnded({ workflow: 'monthly' });
  await press(page, 'Cancel next tick');
  await confirm(page, 'Cancel the tick');
  await page.getByText(': cancelled').waitFor();
  expect((await api.get('/v1/schedules/monthly')).dropped).toEqual([{ at: nextAt, reason: 'cancelled' }]);
});

it('creates a workflow without overwriting another, and switches off, clears and deletes one', async () => {
  await waiting('taken');
  const page = await site.open('/workflows');
  await press(page, 'New workflow');
  await page.getByLabel('Name').fill('taken');
  await page.getByLabel('Event type').fill('order.paid');
  await press(page, 'Create');
  await page.getByText('There is already a workflow named').waitFor();
  await page.getByLabel('Name').fill('thank you');
  await press(page, 'Create');
  await page.waitForURL(/#\/workflows\/thank-you$/);
  expect(await api.get('/v1/workflows/thank-you')).toMatchObject({ trigger: { event: 'order.paid' }, version: null });

  await page.goBack();
  const row = page.getByRole('row', { name: /taken/ });
  await row.getByRole('switch').press('Space');
  await confirm(page, 'Switch off');
  await page.getByText('taken is off.').waitFor();
  await row.getByRole('link', { name: 'Runs' }).click();
  await press(page, 'Clear log');
  await confirm(page, 'Clear log');
  await page.getByText('Nothing matches').waitFor();
  await page.goBack();
  await press(row, 'Delete');
  await confirm(page, 'Delete workflow');
  await row.waitFor({ state: 'detached' });
  expect((await api.call('GET', '/v1/workflows/taken')).status).toBe(404);
});

it('edits settings, secrets and keys, and keeps the form when one is refused', async () => {
  const { key } = await api.ok('POST', '/v1/workspaces', { name: 'settings' });
  const own = api.withKey(key);
  const page = await site.open('/settings', { key });
  const dialog = page.getByRole('dialog');
  const fill = async (opener, values) => {
    if (opener) await press(page, opener);
    for (const [label, value] of Object.entries<string>(values)) await dialog.getByLabel(label).first().fill(value);
  };
  await page.getByRole('combobox', { name: 'Time zone' }).fill('Asia/Tokyo');
  await page.keyboard.press('Enter');
  await page.getByText('Saved.').waitFor();
  await fill('Add synonym', { Name: 'tea time', 'Stands for': '4:00 PM' });
  await confirm(page, 'Save');
  await fill('Add calendar', { Name: 'office', 'Working days': 'mon-thu', 'Other holidays': '2031-02-30' });
  await press(dialog, 'Save');
  await dialog.getByRole('alert').getByText('2031-02-30').waitFor();
  await fill('', { 'Other holidays': '2031-12-24;\n2031-12-31\n' });
  await confirm(page, 'Save');

  await page.getByRole('tab', { name: 'Variables' }).click();
  await fill('Add variable', { Name: 'account', Value: '{"id": 9007199254740993, "old": 1}' });
  await dialog.getByLabel('It is JSON').check();
  await confirm(page, 'Save');
  await fill('Edit', { Value: '{"id": 9007199254740993}' });
  await confirm(page, 'Save');
  const { text, body } = await own.call('GET', '/v1/workspace');
  expect(text).toContain('"vars":{"account":{"id":9007199254740993}}');
  expect(body).toMatchObject({
    timezone: 'Asia/Tokyo',
    synonyms: { 'tea time': '4:00 PM' },
    calendars: { office: { workdays: 'mon-thu', holidays: ['2031-12-24', '2031-12-31'] } },
  });
  await press(page, 'Remove');
  await confirm(page, 'Remove');
  await page.getByText('None yet.').waitFor();

  await page.getByRole('tab', { name: 'Secrets' }).click();
  await fill('Add secret', { Name: 'TOKEN', Value: 'not-a-real-token', Hosts: 'a.example, b.example' });
  await confirm(page, 'Save');
  expect((await own.get('/v1/secrets/TOKEN')).hosts).toEqual(['a.example', 'b.example']);
  await press(page, 'Reveal');
  await page.getByText((await own.get('/v1/workspace/signing-secret')).secret).waitFor();

  await page.getByRole('tab', { name: 'Keys' }).click();
  await fill('New key', { Name: 'Dashboard' });
  await press(dialog, 'Create');
  const made = api.withKey(await dialog.getByRole('group', { name: 'The new key' }).innerText());
  expect(await made.get('/v1/me')).toMatchObject({ workspace: 'settings', role: 'viewer' });
  await confirm(page, 'Done');
  await press(page.getByRole('row', { name: /Dashboard/ }), 'Revoke');
  await confirm(page, 'Revoke');
  await until('the key to stop working', async () => (await made.call('GET', '/v1/me')).status === 401);
});
