import { afterAll, expect, it } from '@jest/globals';
import { startReceiver } from '../stack/index.js';
import { confirm, screenshot, useConsole } from './console.fixture.js';
import {
  addStep,
  button,
  card,
  field,
  form,
  ONBOARDING,
  openStep,
  press,
  tab,
  YAML,
  yamlText,
} from './editor.fixture.js';

const site = useConsole();
const receiver = await startReceiver();
afterAll(() => receiver.close());

const LOG = [{ id: 'note', log: 'Hello' }];
const stored = (name) => site.stack.api.get(`/v1/workflows/${name}`);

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
  await page.getByRole('menu').waitFor({ state: 'detached' });
  await page.keyboard.type('/paid', { delay: 20 });
  await field(page, 'Body').fill('{ "order": ');
  await button(page, 'Publish').click();
  expect(await field(page, 'Body').evaluate((input) => input.matches(':focus:invalid'))).toBe(true);
  await field(page, 'Body').fill('{ "order": "{{ event.data.order }}", "shop": 9007199254740993 }');
  await button(page, 'Publish').click();
  await confirm(page, 'Publish');
  await page.getByText('Version 1 is live').waitFor();

  expect((await stored('thanks')).published.steps.map(({ id }) => id)).toEqual(['log', 'later', 'request']);
  await api.send({ type: 'order.paid', subject: 'c-7', data: { order: 12 } });
  await card(page, 'later').getByText('1 waiting').waitFor();
  await api.ok('POST', '/v1/waits/run-now', { workflow: 'thanks' });
  const [hit] = await receiver.untilHits('/thanks/c-7/paid');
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

it('previews a schedule from a preset, a rule and cron, on a calendar, and simulates one tick', async () => {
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
  await field(page, 'Repeat').selectOption('rrule');
  await field(page, 'Rule').fill('FREQ=MONTHLY;BYMONTHDAY=25');
  await field(page, 'Starts').fill('2049-09-01 09:00');
  await field(page, 'On a day off').selectOption('earlier');
  const marked = (month) =>
    page.getByRole('table', { name: `Ticks in ${month} 2049` }).getByRole('cell', { name: /:/ });
  await marked('September').nth(1).waitFor();
  expect(await marked('September').allTextContents()).toEqual(['24: 1 tick', '25: a day off, from which a tick moves']);
  await field(page, 'Repeat').selectOption('interval');
  await field(page, 'Ends').fill('2049-10-13');
  await press(button(page, 'Later month'));
  await marked('October').filter({ hasText: '13: 1 tick' }).waitFor();
  expect(await marked('October').count()).toBe(1);
  await field(page, 'Ends').fill('');
  await field(page, 'Repeat').selectOption('cron');
  await field(page, 'Cron').fill('0 0 31 2 *');
  await next.getByText('Refused').waitFor();
  await field(page, 'Cron').fill('* * * * *');
  await tab(page, 'Preview');
  await page.getByRole('region', { name: 'Simulated timeline' }).getByText('Log "Hello"').waitFor();
});

it('edits one draft in the forms and the YAML, with errors inline and nothing else touched', async () => {
  await site.stack.api.ok('PUT', '/v1/workflows/onboarding', ONBOARDING, YAML);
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

  await tab(page, 'YAML');
  for (const log of ['first', 'second']) {
    const pasted = JSON.stringify({ name: 'onboarding', trigger: { event: 'a' }, steps: [{ id: 'b', log }] });
    await yamlText(page).fill(pasted);
    await button(page, 'Save draft').click();
    await page.getByText('Unsaved changes').waitFor({ state: 'detached' });
    expect((await stored('onboarding')).draft.source).toBe(pasted);
  }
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

it('loses nothing to an option that is switched and switched back, nor a comment, nor a point', async () => {
  const { api } = site.stack;
  await api.ok('PUT', '/v1/secrets/HOOK', { value: 'https://a.example/hook', hosts: ['a.example'] });
  const source = `name: kept
trigger:
  schedule:
    cron: 5 4 * * 2 # after the backup
steps:
  - id: call
    delay:
      for: 3 days # agreed with legal
    http:
      url: https://a.example/x # staging
      headers: { X-Key: mine }
      body: { a: 1 } # what they expect
    retry: { factor: 2.5 }
`;
  await api.ok('PUT', '/v1/workflows/kept', source, YAML);
  const page = await site.open('/workflows/kept');
  for (const repeat of ['day', 'cron']) await field(page, 'Repeat').selectOption(repeat);
  for (const kind of ['any', 'schedule']) await field(page, 'Start a run').selectOption(kind);
  await openStep(page, 'call');
  for (const encoding of ['form', 'json']) await field(page, 'Send as').selectOption(encoding);
  for (const name of ['URL', 'Value of header 1']) {
    await press(button(page, `Use a secret: ${name}`));
    await press(button(page, `Use text: ${name}`));
  }
  await field(page, 'Wait before this step').uncheck();
  await press(page.getByRole('group', { name: 'Trigger' }).getByRole('button'));
  await openStep(page, 'call');
  await form(page).getByText('Delayed start').click();
  await field(page, 'Wait before this step').check();
  await field(page, 'Amount').fill('4');
  await field(page, 'Each wait longer by').press('End');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('7');

  for (const text of ['Token or phrase', 'Set time', 'Adjust the time']) await form(page).getByText(text).click();
  await field(page, 'Not before').fill('09:00');
  await form(page).getByText('Token or phrase').click();
  expect(await field(page, 'Not before').inputValue()).toBe('09:00');
  await field(page, 'Not before').fill('');
  await form(page).getByText('Set time').click();
  await page.keyboard.press('ControlOrMeta+s');
  await page.getByText('Draft saved.').waitFor();
  expect((await stored('kept')).draft.source).toBe(source.replace('3 days', '4 days').replace('2.5', '2.7'));
});

it('previews a wait as the engine would end it: reached late, past a limit, spread out', async () => {
  const steps = [
    { id: 'first', delay: '10 days' },
    { id: 'block', later: '1 day', steps: LOG },
    { id: 'token', delay: '{{ event.data.days }}0 days' },
  ];
  await site.stack.api.publish('ends', steps, { limits: { delay: '20 days' } });
  const page = await site.open('/workflows/ends');
  const preview = page.getByRole('status', { name: 'Preview of the wait' });
  await openStep(page, 'block');
  await preview.getByText('The run gets here only then').waitFor();
  expect(await preview.locator('time').innerText()).toBe('in 10 days');
  await openStep(page, 'token');
  await preview.getByText('the longest delay, 20 days').waitFor();
  await openStep(page, 'first');
  await form(page).getByText('Adjust the time').click();
  await field(page, 'Spread over').fill('1 hour');
  await preview.getByText('it would end between').waitFor();
  const [least, most] = await preview
    .locator('time')
    .evaluateAll((all) => all.map(({ dateTime }) => Date.parse(dateTime)));
  expect(most - least).toBe(3_600_000);
});

it('previews and tests with sample answers and items, and never with a sample that is not shown', async () => {
  const say = { id: 'say', http: { url: `${receiver.url}/say/{{ steps.find.output.body.id }}/{{ item.plan }}` } };
  await site.stack.api.publish('samples', [
    { id: 'find', http: { url: `${receiver.url}/find` } },
    { id: 'each', loop: 'event.data.people', steps: [say] },
  ]);
  const page = await site.open('/workflows/samples?tab=preview');
  const timeline = page.getByRole('region', { name: 'Simulated timeline' });
  await timeline.getByText('/say/1042/Sample%20plan').waitFor({ state: 'attached' });
  await page.getByLabel('Answer to find').fill('{ "body": { "id": 7 } }');
  await timeline.getByText('/say/7/').waitFor({ state: 'attached' });

  await tab(page, 'Canvas');
  await press(button(page, 'Test say'));
  await page.getByLabel('Really send the actions').check();
  const item = page.getByLabel('Item of each');
  await item.fill('{ "plan": "gold" "seats": 2 }');
  await button(page, 'Run and send').click();
  expect(await item.evaluate((input) => input.matches(':focus:invalid'))).toBe(true);
  await item.fill('{ "plan": "gold", "seats": 2 }');
  await button(page, 'Run and send').dblclick();
  await receiver.untilHits('/say/7/gold');
  await page.getByRole('region', { name: 'Result of the test' }).getByText('Completed').first().waitFor();
  expect(await site.stack.api.list('/v1/runs', { workflow: 'samples' })).toHaveLength(1);
  expect(receiver.hitsAt('/find')).toEqual([]);
});

it('builds a digest with a cap, a repeat and a wait for several events through the forms', async () => {
  const { api } = site.stack;
  const poll = { id: 'poll', http: { url: `${receiver.url}/poll/` } };
  await api.publish('digest', [
    { id: 'again', repeat: { every: '1 minute' }, steps: [poll] },
    { id: 'answer', waitFor: { event: 'yes', match: 'subject' } },
  ]);
  const page = await site.open('/workflows/digest');
  const pick = async (label, token) => {
    await press(button(page, `Insert a token: ${label}`));
    await page.getByRole('menuitem', { name: token, exact: true }).press('Enter');
  };
  await form(page).getByText('Collect events', { exact: true }).click();
  await field(page, 'Make one run of many events').check();
  await field(page, 'Amount').fill('2');
  await field(page, 'Most events').fill('50');
  await page.getByRole('status', { name: 'Preview of the wait' }).getByText('in 2 hours').waitFor();

  await openStep(page, 'poll');
  await field(page, 'URL').press('End');
  await pick('URL', 'index');
  await pick('Body', 'events');
  await form(page).getByText('Retries and rate').click();
  await field(page, 'Also retry on').fill('404');
  await form(page).getByText('Cap', { exact: true }).click();
  await field(page, 'Most times').fill('300');
  await field(page, 'In any span of').fill('1 day');
  await openStep(page, 'answer');
  await press(button(page, 'Add event'));
  await form(page).getByRole('group', { name: 'event 2' }).getByLabel('Event type', { exact: true }).fill('no');
  await field(page, 'Count the events since').selectOption('again');
  await openStep(page, 'again');
  await field(page, 'Step id').fill('daily');
  await field(page, 'Rounds').selectOption('schedule');
  await page.getByRole('table', { name: /^Ticks in/ }).waitFor();
  await tab(page, 'Preview');
  await page.getByText('The preview ends after 100 rounds').waitFor();
  await page.getByText('poll · round 100', { exact: true }).waitFor();
  await page.getByText('In progress').waitFor();
  await screenshot(page, 'editor-rounds');

  await button(page, 'Publish').click();
  await confirm(page, 'Publish');
  const { collect, steps } = (await stored('digest')).published.document;
  expect(collect).toEqual({ key: '{{ subject.id }}', for: '2 hours', max: 50 });
  const http = { url: `${poll.http.url}{{ index }}`, body: '{{ events }}' };
  expect(steps).toEqual([
    {
      id: 'daily',
      repeat: { schedule: { every: 'day', at: '09:00' } },
      steps: [{ id: 'poll', http, retry: { on: [404] }, cap: { limit: 300, per: '1 day' } }],
    },
    { id: 'answer', waitFor: { any: ['yes', 'no'].map((event) => ({ event, match: 'subject' })), since: 'daily' } },
  ]);
  await api.send({ type: 'digest', subject: 'c-1' });
  await tab(page, 'Canvas');
  await page.getByRole('group', { name: 'Trigger' }).getByText('1 collecting').waitFor();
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
  expect(await page.getByRole('button', { name: /^(Add a step|Test|Publish|Save)/ }).count()).toBe(0);
  expect(await button(page, 'More about note').count()).toBe(role === 'operator' ? 1 : 0);
  expect(await page.getByRole('switch').count()).toBe(switches);
  await screenshot(page, `editor-${role}`);
});
