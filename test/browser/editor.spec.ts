import { afterAll, expect, it } from '@jest/globals';
import { startReceiver, until } from '../stack/index.js';
import { confirm, screenshot, useConsole } from './console.fixture.js';
import { addStep, button, card, field, form, ONBOARDING, openStep, press, yamlText } from './editor.fixture.js';

const site = useConsole();
const receiver = await startReceiver();
afterAll(() => receiver.close());

const LOG = [{ id: 'note', log: 'Hello' }];
const stored = (name) => site.stack.api.get(`/v1/workflows/${name}`);
const tab = (page, name) => page.getByRole('tab', { name }).click();

it('builds a workflow with a later block through the forms, publishes it and runs it', async () => {
  const { api } = site.stack;
  const page = await site.open('/workflows/thanks');
  await page.getByText('When an event arrives').first().waitFor();
  await screenshot(page, 'editor-new');
  await field(page, 'Event type').pressSequentially('order.paid');

  await addStep(page, 'at the end', 'Log a line');
  await field(page, 'Text').fill('Paid <b>');
  await addStep(page, 'before log', 'Later block');
  expect([await field(page, 'Amount').inputValue(), await field(page, 'Unit').inputValue()]).toEqual(['1', 'minutes']);
  await field(page, 'Amount').fill('7');
  await field(page, 'Unit').selectOption('days');
  await page.getByRole('group', { name: 'Marker of later' }).getByText('Wait 7 days after the run starts').waitFor();

  await press(button(page, 'Add a step to later'));
  await page.getByRole('dialog').getByText('Delay', { exact: true }).waitFor();
  expect(
    await page
      .getByRole('dialog')
      .getByText(/^(Later block|Redirect|Email)$/)
      .count(),
  ).toBe(0);
  await page.keyboard.press('Escape');
  await addStep(page, 'to later', 'HTTP request');
  await field(page, 'URL').fill(`${receiver.url}/thanks/`);
  await button(page, 'Insert a token: URL').click();
  await page.getByRole('menuitem', { name: 'subject.id' }).click();
  await field(page, 'Body').fill('{ "order": ');
  await button(page, 'Publish').click();
  expect(await field(page, 'Body').evaluate((input) => input.matches(':focus:invalid'))).toBe(true);
  await field(page, 'Body').fill('{ "order": "{{ event.data.order }}", "shop": 9007199254740993 }');
  await button(page, 'Publish').click();
  await page.getByText('Version 1 is live').waitFor();

  expect((await stored('thanks')).published.steps.map(({ id }) => id)).toEqual(['log', 'later', 'request']);
  await api.send({ type: 'order.paid', subject: 'c-7', data: { order: 12 } });
  await card(page, 'later').getByText('1 waiting').waitFor();
  await api.ok('POST', '/v1/waits/run-now', { workflow: 'thanks' });
  const [hit] = await receiver.untilHits('/thanks/c-7');
  expect(hit.text).toBe('{"order":12,"shop":9007199254740993}');
  await page.goto(`${site.stack.url}/#/actions?workflow=thanks`);
  await page.getByRole('row').filter({ hasText: 'request' }).getByText('Completed').waitFor();
});

it('previews a phrase, a date, a token and a refusal for a delayed start', async () => {
  await site.stack.api.publish('phrases', LOG, { timezone: 'Europe/Berlin' });
  const page = await site.open('/workflows/phrases');
  const preview = page.getByRole('status', { name: 'Preview of the wait' });
  await openStep(page, 'note');
  await form(page).getByText('Delayed start').click();
  await field(page, 'Wait before this step').check();
  await field(page, 'Counted from').selectOption('run');
  await card(page, 'note').getByText('Wait 1 minute after the run starts, then log').waitFor();

  await form(page).getByText('Date and time').click();
  expect(await field(page, 'Amount').count()).toBe(0);
  await field(page, 'Date').fill(`${new Date().getFullYear() + 2}-07-01`);
  await field(page, 'Time').fill('15:30');
  await preview.getByText(/Jul 1, \d+, 9:30:00\sAM EDT/).waitFor();

  await form(page).getByText('Token or phrase').click();
  await field(page, 'Wait until').fill('next Friday at 1pm');
  await preview.getByText(/is Friday [\d-]+ 13:00 in Europe\/Berlin/).waitFor();
  await field(page, 'Wait until').fill('every Friday');
  await preview.getByText(/schedule/).waitFor();
  await field(page, 'Wait until').fill('{{ event.data.starts_at }}');
  await preview.getByText(/T15:00:00Z/).waitFor();
});

it('previews a schedule from a preset and from cron, and simulates one tick', async () => {
  await site.stack.api.publish('report', LOG);
  const page = await site.open('/workflows/report');
  const next = page.getByRole('status', { name: 'Next occurrences' });
  await field(page, 'Start a run').selectOption('schedule');
  await field(page, 'Repeat').selectOption('week');
  await field(page, 'On').fill('thu');
  await next
    .getByText(/^Thu, .* 9:00:00\sAM UTC$/)
    .nth(4)
    .waitFor();
  await field(page, 'Repeat').selectOption('cron');
  await field(page, 'Cron').fill('0 0 31 2 *');
  await next.getByText('Refused').waitFor();
  await field(page, 'Cron').fill('* * * * *');
  await tab(page, 'Preview');
  await page.getByRole('region', { name: 'Simulated timeline' }).getByText('Log "Hello"').waitFor();
});

it('edits one draft in the forms and the YAML, with errors inline and nothing else touched', async () => {
  await site.stack.api.ok('PUT', '/v1/workflows/onboarding', ONBOARDING, { 'content-type': 'application/yaml' });
  const page = await site.open('/workflows/onboarding');
  await openStep(page, 'crm');
  await field(page, 'URL').fill('https://crm.example/people');
  await page.keyboard.press('ControlOrMeta+s');
  await page.getByText('Draft saved.').waitFor();
  expect((await stored('onboarding')).draft.source).toBe(ONBOARDING.replace('/contacts', '/people'));

  await tab(page, 'YAML');
  await yamlText(page).getByText('crm.example/people').waitFor();
  await yamlText(page).fill(
    'name: onboarding\ntrigger: { event: a }\nsteps:\n  - id: b\n    dealy: 1 day\n    log: c\n',
  );
  const problem = yamlText(page).getByRole('alert').filter({ hasText: 'Did you mean "delay"' });
  expect(await problem.evaluate((element) => element.previousSibling.textContent)).toBe('    dealy: 1 day');
  await yamlText(page).fill('name: onboarding\ntrigger: { event: a }\nsteps: [{ id: b, delay: 3 days }]');
  await page.getByText('No problems').waitFor();
  await tab(page, 'Canvas');
  await card(page, 'b').getByText('Wait 3 days').waitFor();
});

it('tests a step without sending it, and switches it and the workflow off', async () => {
  await site.stack.api.publish('hooks', [{ id: 'call', http: { url: `${receiver.url}/hook` } }]);
  const page = await site.open('/workflows/hooks');
  await button(page, 'Test call').click();
  await button(page, 'Run test').click();
  await page.getByRole('region', { name: 'Result of the test' }).getByText('Completed').first().waitFor();
  expect(receiver.hitsAt('/hook')).toEqual([]);
  await page.getByLabel('Really send the actions').check();
  await button(page, 'Run and send').click();
  await receiver.untilHits('/hook');
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();

  await page.getByRole('switch', { name: 'call is on' }).press('Space');
  await confirm(page, 'Switch off');
  await card(page, 'call').getByText('Off', { exact: true }).waitFor();
  await page.getByRole('switch', { name: 'Workflow is on' }).press('Space');
  await confirm(page, 'Switch off');
  await page.getByText('Version 1 is off').waitFor();
  expect(await stored('hooks')).toMatchObject({ enabled: false, disabledSteps: ['call'] });
});

it('says how many runs wait on each version', async () => {
  const { api } = site.stack;
  await api.publish('behind', [{ id: 'wait', delay: '1 day' }]);
  await api.send({ type: 'behind' });
  await api.untilWaits({ workflow: 'behind' });
  await api.publish('behind', LOG);
  const page = await site.open('/workflows/behind');
  await page.getByText('1 run on older versions').waitFor();
  await tab(page, 'Versions');
  expect(await page.getByRole('button', { name: /^Version 1/ }).innerText()).toContain('1 waiting');
});

it("asks before losing its own changes or another's, restores a version, and deletes", async () => {
  const { api } = site.stack;
  await api.publish('shared', LOG);
  const page = await site.open('/workflows/shared');
  await openStep(page, 'note');
  await field(page, 'Text').fill('Mine');
  const asked = new Promise((resolve) =>
    page.once('dialog', (dialog) => dialog.dismiss().then(() => resolve(dialog.message()))),
  );
  await page.getByRole('main').getByRole('link', { name: 'Workflows' }).click();
  expect(await asked).toContain('Leave without saving');

  await api.publish('shared', [{ id: 'note', log: 'Theirs' }]);
  await button(page, 'Publish').click();
  await confirm(page, 'Replace their draft');
  await page.getByText('Version 3 is live').waitFor();
  await tab(page, 'Versions');
  await page.getByRole('button', { name: /^Version 2/ }).click();
  await page.getByText('log: Theirs').waitFor();
  await button(page, 'Use as the draft').click();
  await card(page, 'note').getByText('Theirs').waitFor();
  await button(page, 'Undo').click();
  await card(page, 'note').getByText('Mine').waitFor();

  await field(page, 'Text').fill('Unsaved');
  await button(page, 'More about this workflow').click();
  await page.getByRole('menuitem', { name: 'Delete workflow' }).click();
  await confirm(page, 'Delete workflow');
  await until('the list', () => page.url().endsWith('#/workflows'));
  expect((await api.call('GET', '/v1/workflows/shared')).status).toBe(404);
});

it.each([
  ['viewer', 0],
  ['operator', 2],
])('shows a key with the role %s no way to edit, and %i switches', async (role, switches) => {
  await site.stack.api.publish('fixed', LOG);
  const { key } = await site.stack.api.ok('POST', '/v1/keys', { role });
  const page = await site.open('/workflows/fixed', { key });
  await openStep(page, 'note');
  expect(await field(page, 'Text').isDisabled()).toBe(true);
  expect(await page.getByRole('button', { name: /^(Add a step|Test|Publish|Save|More about note)/ }).count()).toBe(0);
  expect(await page.getByRole('switch').count()).toBe(switches);
  await screenshot(page, `editor-${role}`);
});
