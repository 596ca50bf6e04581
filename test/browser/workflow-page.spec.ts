import { afterAll, expect, it } from '@jest/globals';
import { startReceiver, until } from '../stack/index.js';
import { confirm, screenshot, useConsole, violations } from './console.fixture.js';
import { button, card, field, form, openStep, press, tab } from './editor.fixture.js';

const site = useConsole();
const receiver = await startReceiver(({ path }) => (/^\/(wrong|right\/d)/.test(path) ? 400 : 200));
afterAll(() => receiver.close());

const note = (log) => [{ id: 'note', log }];
const stored = (name) => site.stack.api.get(`/v1/workflows/${name}`);
const dialog = (page, name) => page.getByRole('dialog', { name });

it("asks before losing its own changes, another's draft or version, or a deletion, and shows what differs", async () => {
  const { api } = site.stack;
  await api.publish('shared', note('Old'));
  const page = await site.open('/workflows/shared');
  const conditions = [];
  page.on('request', (request) => {
    const headers = request.headers();
    if (/PUT|DELETE/.test(request.method())) conditions.push(headers['if-match'] ? 'same' : headers['if-none-match']);
  });
  await openStep(page, 'note');
  await field(page, 'Text').fill('Mine');
  const asked = new Promise((resolve) =>
    page.once('dialog', (question) => question.dismiss().then(() => resolve(question.message()))),
  );
  await page.getByRole('main').getByRole('link', { name: 'Workflows' }).click();
  expect(await asked).toContain('Leave without saving');

  await api.publish('shared', note('Theirs'));
  await button(page, 'Save draft').click();
  const conflict = dialog(page, /^Somebody else has/);
  expect(await conflict.getByLabel('What they changed').innerText()).toMatch(/-.*Old\n\+.*Theirs/);
  await screenshot(page, 'editor-conflict');
  await conflict.getByRole('button', { name: 'Go back' }).click();
  await button(page, 'Publish').click();
  const publishing = dialog(page, 'Publish shared?');
  await publishing.getByText('Somebody else has published version 2').waitFor();
  expect(await publishing.getByLabel('Difference from the live version').innerText()).toMatch(/-.*Theirs"\n\+.*Mine/);
  await api.publish('shared', note('Theirs again'));
  await publishing.getByRole('button', { name: 'Publish' }).click();
  await conflict.getByRole('button', { name: 'Replace theirs' }).click();
  await publishing.getByText('Version 3 has just been published, so yours was not').waitFor();
  await publishing.getByText('What differs from version 3').waitFor();
  await publishing.getByRole('button', { name: 'Publish' }).click();
  await conflict.getByRole('button', { name: 'Replace theirs' }).click();
  await page.getByText('Version 4 is live').waitFor();

  await tab(page, 'Versions');
  await page.getByRole('button', { name: /^Version 2/ }).click();
  await page.getByText('log: Theirs').waitFor();
  await button(page, 'Use as the draft').click();
  await card(page, 'note').getByText('Theirs').waitFor();
  await button(page, 'Undo').click();
  await field(page, 'Text').fill('Back');
  await api.ok('DELETE', '/v1/workflows/shared');
  await button(page, 'Publish').click();
  await publishing.getByRole('button', { name: 'Publish' }).click();
  await conflict.getByText('It was deleted after you opened it').waitFor();
  expect((await api.call('GET', '/v1/workflows/shared')).status).toBe(404);
  await conflict.getByRole('button', { name: 'Bring it back' }).click();
  await page.getByText('Version 5 is live').waitFor();

  await field(page, 'Text').fill('Unsaved');
  await button(page, 'More about this workflow').click();
  await page.getByRole('menuitem', { name: 'Delete workflow' }).click();
  await confirm(page, 'Delete workflow');
  await until('the list', () => page.url().endsWith('#/workflows'));
  expect((await api.call('GET', '/v1/workflows/shared')).status).toBe(404);
  expect(conditions).toEqual(['same', '*', 'same']);
});

it('backtests and publishes a mend, and moves, resumes and pauses runs, on a phone', async () => {
  const { api } = site.stack;
  const call = { id: 'call', if: 'event.data.calls', http: { url: `${receiver.url}/wrong` } };
  await api.publish('mend', [
    { id: 'week', if: '!event.data.calls', later: '7 days', steps: note('Later') },
    { ...call, needs: [] },
  ]);
  const send = (subject, calls) => api.send({ type: 'mend', subject, data: { calls } });
  const failed = () => api.list('/v1/runs', { workflow: 'mend', status: 'completed_with_errors' });
  await Promise.all([send('a', false), send('b', false), send('c', true)]);
  await until('a failure', async () => (await failed()).length === 1);

  const page = await site.open('/workflows/mend', { viewport: { width: 390, height: 800 }, hasTouch: true });
  const found = [];
  async function look(name) {
    found.push(...(await violations(page)));
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
    await screenshot(page, `editor-phone-${name}`);
  }
  await card(page, 'week').getByText('2 waiting').waitFor();
  expect((await button(page, 'Test call').boundingBox()).height).toBeGreaterThanOrEqual(35);
  await look('canvas');
  await card(page, 'call').getByText('Send a POST').tap();
  await until('the form is in sight', async () => (await form(page).boundingBox()).y < 200);
  await field(page, 'URL').fill(`${receiver.url}/right/{{ subject.id }}`);
  await screenshot(page, 'editor-phone-form');
  await button(page, 'Publish').tap();
  await button(page, 'Last 24 hours').tap();
  await page.getByText('call: 1 call changed').tap();
  await page
    .getByRole('group', { name: 'Backtest' })
    .getByText(/wrong" → .*right\/c"/)
    .waitFor();
  await look('publish');
  await confirm(page, 'Publish');
  await page.getByText('2 runs on older versions').waitFor();

  await tab(page, 'Runs');
  await button(page, 'Move the runs of version 1').tap();
  await page.getByText('2 runs would be moved').waitFor();
  await screenshot(page, 'editor-phone-move');
  expect((await stored('mend')).waitingRuns).toEqual([{ version: 1, count: 2 }]);
  await confirm(page, 'Move the runs');
  expect((await stored('mend')).waitingRuns).toEqual([{ version: 2, count: 2 }]);

  await press(button(page, 'Resume'));
  await page.getByLabel('Move them to version 2').check();
  await page.getByText('1 run would be resumed').waitFor();
  await send('d', true);
  await until('another failure', async () => (await failed()).length === 2);
  await confirm(page, 'Resume the runs');
  await receiver.untilHits('/right/c');
  expect((await failed()).map(({ subject }) => subject)).toEqual(['d']);

  await tab(page, 'Canvas');
  await press(button(page, 'More about call'));
  await page.getByRole('menuitem', { name: 'Pause' }).press('Enter');
  await page.getByText('This pauses the step “call” of “mend”').waitFor();
  await dialog(page, 'Pause actions').locator(':focus').waitFor();
  await confirm(page, 'Pause');
  await card(page, 'call').getByText('Paused').waitFor();
  await tab(page, 'Runs');
  await page.getByRole('region', { name: 'Pauses' }).getByText('0 held').waitFor();
  await look('runs');
  await press(button(page, 'End'));
  await confirm(page, 'End the pause');
  await page.getByText('It has no pause of its own').waitFor();
  expect(found).toEqual([]);
});
