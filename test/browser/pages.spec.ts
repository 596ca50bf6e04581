import { afterAll, beforeAll, expect, it, jest } from '@jest/globals';
import { startReceiver } from '../stack/index.js';
import { confirm, screenshot, settled, useConsole, violations } from './console.fixture.js';
import { seedDeadLetters, seedShop, shopAnswer } from './shop.fixture.js';

// Each pass of axe over every page takes minutes on a busy machine.
jest.setTimeout(600_000);

const site = useConsole();
let receiver;
let runs;

beforeAll(async () => {
  receiver = await startReceiver(shopAnswer);
  await seedDeadLetters(site.stack);
  runs = await seedShop(site.stack.api, receiver.url);
});
afterAll(() => receiver?.close());

/** Each page's name, its path and something that it must show. */
const pages = () => [
  ['overview', '/', 'In 104 unfinished runs'],
  ['workflows', '/workflows', 'Keep contacts current'],
  ['runs', '/runs', 'Completed with errors'],
  ['run-waiting', `/runs/${runs.waiting}`, 'in Europe/Berlin'],
  ['run-failed', `/runs/${runs.failed}`, 'Attempt 1'],
  ['actions', '/actions', 'crm-sync / upsert'],
  ['waits', '/waits', 'stock-export'],
  ['schedules', '/schedules', ': cancelled'],
  ['queues', '/queues', 'warehouse'],
  ['dead-letters', '/dead-letters', 'An event needs a type'],
  ['settings-time', '/settings', 'close of business'],
  ['settings-variables', '/settings?tab=variables', 'free_shipping_over'],
  ['settings-secrets', '/settings?tab=secrets', 'api.payments.example'],
  ['settings-keys', '/settings?tab=keys', 'Checkout service'],
  ['not-found', '/nowhere', 'There is no such page'],
];

it.each(['light', 'dark'] as const)(
  'shows every page with no serious axe violation in the %s theme',
  async (colorScheme) => {
    const page = await site.open('/', { colorScheme });
    const found = [];
    const look = async (name) => {
      found.push(...(await violations(page)).map((line) => `${name}: ${line}`));
      await screenshot(page, `${name}-${colorScheme}`);
    };
    for (const [name, path, text] of pages()) {
      await page.goto(`${site.stack.url}/#${path}`);
      await page.getByRole('main').getByText(text).filter({ visible: true }).first().waitFor();
      if (name === 'run-failed') await page.getByText(text).click();
      await look(name);
    }
    expect(await page.locator('html').getAttribute('data-mantine-color-scheme')).toBe(colorScheme);

    await page.goto(`${site.stack.url}/#/runs/${runs.waiting}`);
    await page.getByRole('button', { name: 'Reschedule' }).click();
    await page.getByRole('dialog').getByText('in Europe/Berlin').first().waitFor();
    await look('reschedule');
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByLabel('API key').waitFor();
    await look('sign-in');
    expect(found).toEqual([]);
    await page.evaluate('document.body.append(document.createElement("button"))');
    expect(await violations(page)).toEqual([expect.stringContaining('button-name')]);
  },
);

it('fits every page on a phone, with its buttons within reach and a menu that closes', async () => {
  const page = await site.open('/', { viewport: { width: 390, height: 800 } });
  for (const [name, path, text] of pages()) {
    await page.goto(`${site.stack.url}/#${path}`);
    await page.getByRole('main').getByText(text).filter({ visible: true }).first().waitFor();
    await settled(page);
    await screenshot(page, `${name}-phone`);
    expect([name, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([name, 390]);
    const outOfReach = await page.locator('main .mantine-Button-root').evaluateAll((buttons) =>
      buttons
        .filter((button) => {
          const { right, height } = button.getBoundingClientRect();
          return right > 390 || (height > 0 && height < 44);
        })
        .map((button) => button.textContent),
    );
    expect([name, outOfReach]).toEqual([name, []]);
  }

  const burger = page.getByRole('button', { name: 'Menu' });
  const isOpen = async () => (await burger.getAttribute('aria-expanded')) === 'true';
  await page.goto(`${site.stack.url}/#/queues`);
  await burger.click();
  await screenshot(page, 'menu-phone');
  await page.getByRole('link', { name: 'Queues' }).click();
  expect(await isOpen()).toBe(false);
  await burger.click();
  await page.keyboard.press('Escape');
  expect(await isOpen()).toBe(false);
  await page.keyboard.press('Tab');
  expect(await page.evaluate('document.activeElement.closest("main") !== null')).toBe(true);
});

it('filters and pages through runs, with the filter and the page in the address', async () => {
  const page = await site.open('/runs');
  await page.getByRole('combobox', { name: 'Workflow' }).click();
  await page.getByRole('option', { name: 'abandoned-cart' }).click();
  const rows = page.getByRole('row').filter({ hasText: 'abandoned-cart' });
  await rows.nth(49).waitFor();
  await page.getByRole('button', { name: 'Next' }).click();
  await page.getByText('Page 2').waitFor();
  await rows.first().getByRole('link').first().click();
  await page.getByText('Timeline').waitFor();
  await page.goBack();
  await page.reload();
  await page.getByText('Page 2').waitFor();
  await rows.first().waitFor();
  expect(await rows.count()).toBe(40);

  await page.getByLabel('Subject').fill(' ada@example.com ');
  await page.waitForURL(/subject=ada%40example.com$/);
  await page.reload();
  await rows.first().waitFor();
  expect(await rows.count()).toBe(8);
  await page.getByLabel('Run started before').fill('2001-01-01T00:00');
  await page.getByText('Nothing matches these filters').waitFor();
});

it('tells a new workspace what each page is for', async () => {
  const { key } = await site.stack.api.ok('POST', '/v1/workspaces', { name: 'fresh' });
  const page = await site.open('/', { key });
  await page.getByText('Welcome to Morrow').waitFor();
  await screenshot(page, 'empty');
  for (const [link, text] of [
    ['Workflows', 'No workflows yet'],
    ['Runs', 'No runs yet'],
    ['Actions', 'No actions yet'],
    ['Waits', 'Nothing is waiting'],
    ['Queues', 'No queue or lock is in use'],
  ]) {
    await page.getByRole('navigation').getByRole('link', { name: link }).click();
    await page.getByText(text).waitFor();
  }
  expect(await page.getByRole('link', { name: 'Schedules' }).count()).toBe(0);
});

it('shows, replays and deletes dead letters', async () => {
  const page = await site.open('/dead-letters');
  const press = (reason, name) => page.getByRole('row', { name: reason }).getByRole('button', { name }).click();
  await press(/needs a type/, 'View');
  expect(await page.getByRole('group', { name: 'Payload' }).innerText()).toContain('<b>Grüße</b>');
  await screenshot(page, 'dead-letter');
  await confirm(page, 'Close');
  await press(/needs a type/, 'Delete');
  await confirm(page, 'Delete');
  await press(/handler failed/, 'Replay');
  await confirm(page, 'Replay');
  await page.getByText('Nothing has been set aside').waitFor();
  expect(await site.stack.api.list('/v1/dead-letters')).toEqual([]);
});
