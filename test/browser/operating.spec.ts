import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { startReceiver, until } from '../stack/index.js';
import { confirm, screenshot, useConsole } from './console.fixture.js';

const site = useConsole();
let receiver;
let api;

beforeAll(async () => {
  ({ api } = site.stack);
  receiver = await startReceiver(({ path }) => (path === '/refusing' && receiver.hitsAt(path).length <= 4 ? 400 : 200));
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

const MOVING = { reducedMotion: 'no-preference' } as const;
const said = (page, text) => page.getByRole('dialog').getByText(text).first().waitFor();

/** Double-clicks a dialog's button, and then goes on pressing it for as long as it is there, fading or not. */
async function insist(page, name) {
  const button = page.getByRole('dialog').getByRole('button', { name, exact: true });
  await button.click({ trial: true });
  const element = await button.elementHandle();
  await element.dblclick({ delay: 20 });
  await element.evaluate(async (button) => {
    while (button.isConnected) await new Promise((resolve) => setTimeout(resolve, 5, button.click()));
  });
}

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

it('acts once on the waits that it has counted, and on no others', async () => {
  await waiting('bystander');
  await api.publish('bulk', [
    { id: 'day', delay: '1 day' },
    { id: 'fortnight', delay: '14 days', http: { url: `${receiver.url}/bulk` } },
  ]);
  const start = (subjects) => api.send(subjects.map((subject) => ({ type: 'bulk', subject })));
  await start(['ada', 'alan', 'grace', 'radia']);
  const page = await site.open('/waits?workflow=bulk', MOVING);
  const bulk = page.getByRole('group', { name: 'In bulk' });
  for (const subject of ['ada', 'grace']) await page.getByLabel(`Select day ${subject}`).check();
  await press(bulk, 'Cancel');
  await said(page, '“fortnight” of bulk will never run (2 waits)');
  await insist(page, 'Cancel for good');
  await page.getByText('Cancelled 2 waits.').waitFor();

  await press(bulk, 'Select all that match');
  await bulk.getByRole('button', { name: 'Run now' }).dblclick({ delay: 100 });
  await said(page, 'This ends 2 waits');
  await start(['latecomer']);
  await api.untilWaits({ workflow: 'bulk' }, 3);
  await insist(page, 'Run now');
  await page.getByText('Ended 2 waits.').waitFor();
  await bulk.getByText('0 selected').waitFor();
  const left = await api.list('/v1/waits', { workflow: 'bulk' });
  expect(left.map(({ step, subject }) => `${step} ${subject}`).sort()).toEqual([
    'day latecomer',
    'fortnight alan',
    'fortnight radia',
  ]);
  expect(await api.list('/v1/waits', { workflow: 'bystander' })).toHaveLength(1);
});

it('says what else an operation reaches before it asks, and afterwards what it left', async () => {
  const say = (id, more = {}) => ({ id, log: id, ...more });
  await api.publish('far', [say('offer', { delay: '1 hour', notAfter: '3 days' }), say('survey')]);
  await api.publish('near', [say('offer', { delay: '1 day' })], { limits: { delay: '2 days' } });
  await api.publish('block', [
    { id: 'week', later: '7 days', steps: [{ id: 'first', http: { url: receiver.url } }, say('second')] },
  ]);
  await api.send(['far', 'near', 'block'].map((type) => ({ type, subject: 'reach' })));
  const [, , { id }] = await api.untilWaits({ subject: 'reach' }, 3);

  const page = await site.open('/waits?step=offer');
  await press(page.getByRole('row', { name: /far/ }), 'Cancel');
  await page.getByRole('alert').getByText('“survey” starts now').waitFor();
  await screenshot(page, 'cancel');
  await confirm(page, 'Go back');
  await page.getByLabel('Select this page').check();
  await press(page.getByRole('group', { name: 'In bulk' }), 'Reschedule');
  await page.getByLabel('Amount').fill('5');
  await page.getByLabel('Unit').selectOption('days');
  await said(page, '“offer” will expire unsent');
  await screenshot(page, 'reschedule-partly');
  await press(page.getByRole('dialog'), 'Reschedule');
  await said(page, 'Rescheduled 1 wait. 1 was left');
  await said(page, 'beyond the Longest wait');
  await screenshot(page, 'report');

  await page.goto(`${site.stack.url}/#/actions?workflow=block`);
  await press(page.getByRole('row', { name: /second/ }), 'Run now');
  for (const text of ['1 at “week” of block', '“first” starts now', '“second” follows']) await said(page, text);
  await api.ok('POST', `/v1/waits/${id}/cancel`);
  await press(page.getByRole('dialog'), 'Run now');
  await said(page, 'The wait has already ended.');
});

it('shows a collection and the rounds of a repeat, and ends their waits', async () => {
  const steps = ['poll', 'note'].map((id) => ({ id, log: id }));
  await api.publish('digest', [{ id: 'daily', repeat: { every: '1 day' }, steps }], { collect: { for: '1 hour' } });
  await api.send({ type: 'digest' });
  const page = await site.open('/waits?workflow=digest');
  for (const waitsFor of ['More events', 'Its next round']) {
    await press(page.getByRole('row', { name: waitsFor }), 'Run now');
    await said(page, '“poll” starts now');
    await confirm(page, 'Run now');
  }
  await page.getByRole('link', { name: 'daily' }).click();
  await page.getByText('note · round 2').waitFor();
  await screenshot(page, 'rounds');
  const shown = await page.getByRole('listitem', { name: 'daily' }).innerText();
  expect(shown.match(/\w+ · round \d/g)).toEqual([
    'poll · round 1',
    'note · round 1',
    'poll · round 2',
    'note · round 2',
  ]);
  expect(await page.getByRole('button', { name: 'Run now' }).count()).toBe(1);
});

it('replays a failed action once, says how that went, and counts the rest before it replays them', async () => {
  await api.publish('refusing', [{ id: 'call', http: { url: `${receiver.url}/refusing` } }]);
  await api.send(['ada', 'alan', 'grace'].map((subject) => ({ type: 'refusing', subject })));
  await api.untilEnded({ workflow: 'refusing' }, 3);
  const page = await site.open('/actions?workflow=refusing&status=failed', MOVING);
  const row = page.getByRole('row', { name: /alan/ }).last();
  await press(row, 'Replay');
  await insist(page, 'Replay');
  await row.getByText('The replay failed too').waitFor();
  expect(await row.innerText()).toContain('400');
  expect(receiver.hitsAt('/refusing')).toHaveLength(4);
  const failed = await api.list('/v1/actions', { workflow: 'refusing', status: 'failed' });
  const count = failed.filter(({ replayedAs }) => !replayedAs).length;
  await press(page, 'Replay all');
  await said(page, `This sends ${count} actions again.`);
  await insist(page, 'Replay all');
  expect(await receiver.untilHits('/refusing', 4 + count)).toHaveLength(4 + count);
  await page
    .getByRole('row', { name: /ada/ })
    .getByRole('link', { name: /replay/ })
    .click();
  await page.getByText('Attempt 1 · Answered 200').waitFor();
});

it('runs a schedule now, cancels its next tick and resets a queue, each once', async () => {
  await api.publish('monthly', [{ id: 'say', log: 'Tick' }], { trigger: { schedule: { cron: '0 9 1 * *' } } });
  await api.publish('spaced', [{ id: 'slot', delay: { for: '1 hour', queue: 'hourly' } }]);
  await api.send([{ type: 'spaced' }, { type: 'spaced' }]);
  await api.untilWaits({ workflow: 'spaced' }, 2);
  await api.ok('POST', '/v1/waits/cancel', { workflow: 'spaced' });
  const { nextAt } = await api.get('/v1/schedules/monthly');
  const page = await site.open('/queues', MOVING);
  await press(page, 'Reset');
  await insist(page, 'Reset');
  await page.getByText('No queue or lock is in use').waitFor();

  await page.getByRole('link', { name: 'Schedules' }).click();
  await press(page, 'Run now');
  await insist(page, 'Run now');
  await press(page, 'Cancel next tick');
  await insist(page, 'Cancel the tick');
  await page.getByText(': cancelled').waitFor();
  expect((await api.get('/v1/schedules/monthly')).dropped).toEqual([{ at: nextAt, reason: 'cancelled' }]);
  expect(await api.list('/v1/runs', { workflow: 'monthly' })).toHaveLength(1);
});

it("counts errors by the viewer's days, and leads to the runs that it counts", async () => {
  const { key } = await api.ok('POST', '/v1/workspaces', { name: 'errors' });
  const own = api.withKey(key);
  await own.publish('broken', [{ id: 'say', log: '{{ event.data.missing }}' }]);
  await own.publish('slow', [{ id: 'wait', delay: '{{ event.data.wait }}' }], { limits: { run: '1 second' } });
  await own.publish('sound', [{ id: 'say', log: 'Fine' }]);
  await own.send(['slow', 'broken', 'sound'].map((type) => ({ type, data: { wait: '1 day' } })));
  const page = await site.open('/', { key, timezoneId: 'Pacific/Auckland' });
  await own.untilEnded({ workflow: 'slow' });
  const [answer] = await Promise.all([page.waitForResponse(/bucket=day/), page.getByText('Last 30 days').click()]);
  const hourThere = (at) => new Date(at).toLocaleTimeString('en-GB', { timeZone: 'Pacific/Auckland' });
  expect(new Set((await answer.json()).buckets.map(({ at }) => hourThere(at)))).toEqual(new Set(['00:00:00']));
  const figure = page.getByRole('group', { name: 'Runs with errors' });
  await figure.getByText('2', { exact: true }).waitFor();
  await figure.getByRole('link').click();
  await page.getByRole('cell', { name: 'Timed out' }).waitFor();
  expect(await page.getByRole('row').count()).toBe(1 + 2);
  await page.getByLabel('Run ended from').fill('2999-01-01T00:00');
  await page.getByText('Nothing matches').waitFor();
});

it('creates a workflow without overwriting another, and switches off, clears and deletes one', async () => {
  await waiting('taken');
  const page = await site.open('/workflows');
  await press(page, 'New workflow');
  await page.getByLabel('Name').fill('taken');
  await page.getByLabel('Event type').fill('order.paid');
  await press(page, 'Create');
  await page.getByText('is already there').waitFor();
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
  await said(page, 'This deletes 1 run, and cancels the 1 unfinished');
  await confirm(page, 'Clear log');
  await page.getByText('Nothing matches').waitFor();
  await page.goBack();
  await press(row, 'Delete');
  await confirm(page, 'Delete workflow');
  await row.waitFor({ state: 'detached' });
  expect((await api.call('GET', '/v1/workflows/taken')).status).toBe(404);
});

it('edits settings, secrets and keys, keeps the form when one is refused, and replaces nothing unasked', async () => {
  const { key } = await api.ok('POST', '/v1/workspaces', { name: 'settings' });
  const own = api.withKey(key);
  const page = await site.open('/settings', { key });
  const dialog = page.getByRole('dialog');
  const fill = async (opener, values) => {
    if (opener) await press(page, opener);
    for (const [label, value] of Object.entries<string>(values))
      await dialog.getByLabel(label).filter({ visible: true }).first().fill(value);
  };
  const conflict = page.getByRole('dialog', { name: 'Somebody else' });
  const zone = page.getByRole('combobox', { name: 'Time zone' });
  await page.getByLabel('A date such as').selectOption('dmy');
  await own.ok('PATCH', '/v1/workspace', { timezone: 'Europe/Paris' });
  await press(page, 'Save');
  await until('their zone to show', async () => (await zone.inputValue()) === 'Europe/Paris');
  await page.getByText('Saved.').waitFor();
  for (const [typed, name] of [
    ['new york', 'America/New_York'],
    ['Pacific Time', 'America/Los_Angeles'],
    ['Kolkata', 'Asia/Kolkata'],
  ]) {
    await zone.fill(typed);
    await page.getByRole('option', { name }).waitFor();
  }
  await page.getByRole('option', { name: 'Asia/Kolkata' }).click();
  await press(page, 'Save');

  await fill('Add synonym', { Name: 'tea time', 'Stands for': '4:00 PM' });
  await confirm(page, 'Save');
  await fill('Add synonym', { Name: 'Tea Time', 'Stands for': '5:00 PM' });
  await press(dialog, 'Save');
  await said(page, 'already there');
  await confirm(page, 'Go back');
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
  await own.ok('PATCH', '/v1/workspace', { vars: { account: { old: 2 } } });
  await press(dialog, 'Save');
  expect(await conflict.getByRole('group', { name: 'What they changed' }).innerText()).toMatch(
    /^- account.old: 1\s+\+ account.old: 2$/,
  );
  await screenshot(page, 'conflict');
  await page.keyboard.press('Escape');
  await conflict.waitFor({ state: 'detached' });
  await own.ok('PATCH', '/v1/workspace', { vars: { account: null } });
  await press(dialog, 'Save');
  await press(conflict, 'Bring it back');
  await page.getByRole('dialog', { name: 'Edit' }).waitFor({ state: 'detached' });
  const { text, body } = await own.call('GET', '/v1/workspace');
  expect(text).toContain('"vars":{"account":{"id":9007199254740993}}');
  expect(body).toMatchObject({
    timezone: 'Asia/Kolkata',
    dateOrder: 'dmy',
    synonyms: { 'tea time': '4:00 PM' },
    calendars: { office: { workdays: 'mon-thu', holidays: ['2031-12-24', '2031-12-31'] } },
  });
  await press(page, 'Remove');
  await confirm(page, 'Remove');
  await page.getByText('None yet.').waitFor();

  await page.getByRole('tab', { name: 'Secrets' }).click();
  await fill('Add secret', { Name: 'THEIRS', Value: 'not-a-real-token' });
  await own.ok('PUT', '/v1/secrets/THEIRS', { value: 'theirs', hosts: ['a.example'] });
  await dialog.getByLabel('Kind').selectOption('oauth2');
  await fill('', { 'Token URL': 'https://id.example/token', 'Client id': 'a', 'Client secret': 'b' });
  await screenshot(page, 'secret');
  await dialog.getByLabel('Kind').selectOption('value');
  await press(dialog, 'Save');
  await said(page, 'already there');
  await dialog.getByLabel('Kind').selectOption('oauth2');
  await fill('', { Name: 'CRM', Hosts: 'a.example, b.example' });
  await confirm(page, 'Save');
  await press(page.getByRole('row', { name: /THEIRS/ }), 'Replace');
  await dialog.getByLabel('Kind').selectOption('basic');
  await fill('', { Username: 'ada', Password: 'not-a-real-one' });
  await confirm(page, 'Save');
  expect(await own.list('/v1/secrets')).toMatchObject([
    { kind: 'oauth2', hosts: ['a.example', 'b.example'] },
    { kind: 'basic', hosts: ['a.example'] },
  ]);

  await page.emulateMedia(MOVING);
  await press(page, 'Rotate');
  await insist(page, 'Rotate');
  await press(page, 'Rotate');
  await said(page, 'Rotating again stops it at once');
  await own.ok('POST', '/v1/workspace/signing-secret/rotate', {});
  await press(dialog, 'Rotate');
  await said(page, 'is not rotated again');
  await confirm(page, 'Go back');
  expect(await own.list('/v1/audit', { action: 'signing-secret' })).toHaveLength(2);
  await press(page, 'Reveal');
  await page.getByText((await own.get('/v1/workspace/signing-secret')).secret).waitFor();

  await page.getByRole('tab', { name: 'Keys' }).click();
  await fill('New key', { Name: 'Dashboard' });
  await dialog.getByRole('button', { name: 'Create' }).dblclick({ delay: 100 });
  for (const key of ['Enter', 'Enter']) await page.keyboard.press(key);
  const made = api.withKey(await dialog.getByRole('group', { name: 'The new key' }).innerText());
  expect(await made.get('/v1/me')).toMatchObject({ workspace: 'settings', role: 'viewer' });
  await confirm(page, 'Done');
  expect(await own.list('/v1/audit', { action: 'key.create' })).toHaveLength(1);
  await press(page.getByRole('row', { name: /Dashboard/ }), 'Revoke');
  await confirm(page, 'Revoke');
  await until('the key to stop working', async () => (await made.call('GET', '/v1/me')).status === 401);
});
