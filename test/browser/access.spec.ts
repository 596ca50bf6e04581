import { beforeAll, expect, it } from '@jest/globals';
import { until } from '../stack/index.js';
import { confirm, settled, useConsole } from './console.fixture.js';

const site = useConsole();
const newKey = (role) => site.stack.api.ok('POST', '/v1/keys', { name: role, role });
const heading = (page, name) => page.getByRole('heading', { level: 1, name }).waitFor();
const buttons = async (page) => (await page.getByRole('main').getByRole('button').allInnerTexts()).filter(Boolean);
let run;

beforeAll(async () => {
  const { api } = site.stack;
  await api.publish('remind', [{ id: 'send', delay: '1 day', log: 'Hello' }]);
  await api.send({ type: 'remind' });
  [{ run }] = await api.untilWaits({ workflow: 'remind' });
});

it('signs in by link, takes the key out of the address, and shares it only with open tabs', async () => {
  const { url, key } = site.stack;
  const page = await site.open(`key=${key}`, { key: null });
  await heading(page, 'Overview');
  expect(page.url()).toBe(`${url}/#/`);
  expect(await page.evaluate('JSON.stringify(navigation.entries().map(({ url }) => url))')).not.toContain(key);
  expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain(key);
  await page.reload();
  await heading(page, 'Overview');

  const tab = await page.context().newPage();
  await tab.goto(`${url}/#/queues`);
  await heading(tab, 'Queues');
  await tab.getByRole('button', { name: 'Sign out' }).click();
  await heading(page, 'Sign in');
  await page.reload();
  await heading(page, 'Sign in');
});

it('forgets every key at sign-out: the one that is remembered, and those of other tabs', async () => {
  const { url } = site.stack;
  const [viewer, operator] = [await newKey('viewer'), await newKey('operator')];
  const page = await site.open(`key=${viewer.key}`);
  const away = await page.context().newPage();
  await away.goto(`${url}/#key=${operator.key}`);
  await away.getByText('Signed in as operator').waitFor();
  await away.goto(`${url}/health/live`);
  await page.getByText('Signed in as viewer').waitFor();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await Promise.all([page.reload(), away.goBack()]);
  for (const tab of [page, away]) {
    await heading(tab, 'Sign in');
    expect(await tab.evaluate('JSON.stringify([localStorage, sessionStorage])')).not.toContain('morrow-key');
  }
});

it('signs in from the keyboard, says what is wrong with a key, and signs out when it is revoked', async () => {
  const [producer, viewer] = [await newKey('producer'), await newKey('viewer')];
  const page = await site.open('/waits', { key: null });
  const enter = async (key) => {
    await page.getByLabel('API key').fill(key);
    await page.keyboard.press('Enter');
  };
  await enter('wrong');
  await page.getByText('This key is unknown').waitFor();
  await enter(producer.key);
  await page.getByText('This is a producer key').waitFor();
  await enter(` ${viewer.key} `);
  await heading(page, 'Waits');
  await site.stack.api.ok('DELETE', `/v1/keys/${viewer.id}`);
  await heading(page, 'Sign in');
  await page.getByText('has been revoked').waitFor();
});

it.each([
  ['viewer', [], ['Time', 'Variables', 'Secrets'], 0],
  ['operator', ['Run now', 'Reschedule', 'Cancel'], ['Time', 'Variables', 'Secrets'], 1],
  ['admin', ['Delete', 'Run now', 'Reschedule', 'Cancel'], ['Time', 'Variables', 'Secrets', 'Keys', 'Audit'], 1],
])('offers a key of the role %s only what it may do', async (role, onRun, tabs, switches) => {
  const page = await site.open(`/runs/${run}`, { key: (await newKey(role)).key });
  await page.getByRole('listitem', { name: 'send' }).waitFor();
  expect(await buttons(page)).toEqual(onRun);

  await page.getByRole('navigation').getByRole('link', { name: 'Workflows' }).click();
  await page.getByRole('row', { name: /remind/ }).waitFor();
  expect(await buttons(page)).toEqual(role === 'admin' ? ['New workflow', 'Delete'] : []);
  expect(await page.getByRole('switch').count()).toBe(switches);

  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByText('Zone and dates').waitFor();
  expect(await page.getByRole('tab').allInnerTexts()).toEqual(tabs);
  expect(await buttons(page)).toEqual(role === 'admin' ? ['Save', 'Add synonym', 'Add calendar'] : []);
});

it('shows markup in events as text, and long integers with all their digits', async () => {
  const { api, url } = site.stack;
  const markup = '<img src=x onerror="window.ran=1"><b id=bold>a&b=#/?%</b>';
  await api.publish('echo', [
    { id: 'say', log: '{{ event.data.text }}' },
    { id: 'hold', delay: '1 day', log: 'Later' },
  ]);
  const text = JSON.stringify(markup);
  await api.send(`{"type":"echo","id":${text},"subject":${text},"data":{"text":${text},"n":9223372036854775807}}`);
  const [wait] = await api.untilWaits({ workflow: 'echo' });

  const page = await site.open(`/runs/${wait.run}`);
  const harmless = async () =>
    expect(await page.evaluate('[window.ran, document.querySelector("#bold")]')).toEqual([undefined, null]);
  await page.getByText('Attempt 1').click();
  expect(await page.getByRole('group', { name: 'Request' }).innerText()).toBe(markup);
  expect(await page.getByRole('group', { name: 'Event data' }).innerText()).toContain('"n": 9223372036854775807');
  await page.getByRole('button', { name: 'Run now' }).click();
  await page.getByRole('dialog').getByText(markup).waitFor();
  await harmless();
  await confirm(page, 'Go back');

  await page.getByRole('link', { name: markup }).click();
  await heading(page, markup);
  await harmless();
  await page.goto(`${url}/#/runs?subject=${encodeURIComponent(markup)}`);
  await page.getByRole('cell', { name: markup }).waitFor();
  expect(await page.getByLabel('Subject').inputValue()).toBe(markup);
  for (const name of ['Actions', 'Waits']) {
    await page.goto(`${url}/#/${name.toLowerCase()}`);
    await page.getByRole('table', { name }).getByText(markup).first().waitFor();
    await harmless();
  }
});

it('says when the server cannot be reached, keeps the last answer, and recovers', async () => {
  const page = await site.open('/waits');
  await settled(page);
  await page.context().setOffline(true);
  await page.getByRole('alert').getByText('cannot be reached').waitFor();
  expect(await page.getByRole('row', { name: /remind/ }).count()).toBe(1);
  await page.context().setOffline(false);
  await until('the warning to go', async () => (await page.getByText('This may be out of date').count()) === 0);
});

it('serves the page under its policy, and nothing but its own assets', async () => {
  const anybody = site.stack.api.withKey(undefined);
  const { headers, text } = await anybody.call('GET', '/');
  expect(headers).toMatchObject({
    'cache-control': 'no-store',
    'content-security-policy': expect.stringContaining("default-src 'self'"),
  });
  const script = await anybody.call('GET', /\/assets\/[^"]+\.js/.exec(text)[0]);
  expect(script.headers).toMatchObject({
    'cache-control': expect.stringContaining('immutable'),
    'content-type': 'text/javascript; charset=utf-8',
  });
  for (const name of ['missing.js', '..%2F..%2Fmain.js']) {
    expect(await anybody.call('GET', `/assets/${name}`)).toMatchObject({
      status: 404,
      headers: { 'cache-control': 'no-store' },
    });
  }
});
