import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { startSmtp } from '../stack/index.js';
import { screenshot, useConsole, violations } from './console.fixture.js';
import {
  button,
  card,
  CHECKOUT,
  DIGEST,
  field,
  form,
  ONBOARDING,
  openStep,
  ORDER_FOLLOW_UP,
  press,
  tab,
  YAML,
  yamlText,
} from './editor.fixture.js';

const smtp = await startSmtp();
afterAll(() => smtp.close());
const site = useConsole({ SMTP_URL: smtp.url, MORROW_MAIL_FROM: 'shop@example.com' });

/** The themes differ only in contrast, and these states have no colours that the others lack. */
const NO_NEW_COLOURS = 'email settings all mark invite pause redirect collect send reply'.split(' ');

beforeAll(async () => {
  const { api } = site.stack;
  await api.ok('PUT', '/v1/workflows/checkout', CHECKOUT, YAML);
  await api.ok('PUT', '/v1/workflows/digest', DIGEST, YAML);
  await api.ok('PUT', '/v1/workflows/onboarding', ONBOARDING, YAML);
  await api.ok('PUT', '/v1/workflows/order-follow-up?publish=true', ORDER_FOLLOW_UP, YAML);
  await api.ok('PUT', '/v1/subjects/customer-1', { email: 'customer@example.com' });
  const order = (id) => ({ type: 'order.completed', subject: 'customer-1', data: { order_id: id, total: 45 } });
  await api.send(Array.from({ length: 24 }, (_, id) => order(id)));
  await api.untilWaits({ step: 'review' }, 24);
});

it.each(['light', 'dark'] as const)(
  'has no serious axe violation in any state, in the %s theme',
  async (colorScheme) => {
    const page = await site.open('/workflows/order-follow-up', {
      colorScheme,
      viewport: { width: 1440, height: 1060 },
    });
    const found = [];
    const look = async (name, text) => {
      await page.getByText(text).first().waitFor();
      if (colorScheme === 'light' || !NO_NEW_COLOURS.includes(name))
        found.push(...(await violations(page)).map((line) => `${name}: ${line}`));
      await screenshot(page, `editor-${name}-${colorScheme}`);
    };

    await page.getByText('24 waiting').first().waitFor();
    await button(page, 'View review').click();
    await look('later', 'Then plus 7 days');
    await openStep(page, 'ask');
    await look('email', 'HTML, sender and copies');
    await press(button(page, 'Test ask'));
    await button(page, 'Run test').click();
    await look('test', 'Open this run');
    await page.keyboard.press('Escape');
    await press(button(page, 'Add a step before receipt'));
    await look('picker', 'Later block');
    await page.keyboard.press('Escape');
    await button(page, 'Workflow settings').click();
    await look('settings', 'Overlapping runs');
    await tab(page, 'Preview');
    await look('preview', 'days later');
    await tab(page, 'Runs');
    await look('runs', 'No run has ended with errors');
    await tab(page, 'Versions');
    await look('versions', 'Owned by the shop team');

    await page.goto(`${site.stack.url}/#/workflows/onboarding`);
    await look('all', 'From the first event to the last');
    for (const [id, text] of [
      ['mark', 'Add attribute'],
      ['invite', 'Its steps can read item'],
      ['pause', /is Thursday 2035/],
    ]) {
      await openStep(page, id);
      await look(id, text);
    }
    await openStep(page, 'remind');
    await form(page).getByText('Offset, minus 1 day').waitFor();
    await button(page, 'Insert a token: Wait until').click();
    await look('tokens', 'Earlier steps');
    await page.keyboard.press('Escape');
    await field(page, 'Wait until').fill('tomorrow at 5');
    await button(page, '1 problem').waitFor();
    await look('refused', 'Refused');
    await tab(page, 'YAML');
    await yamlText(page).getByRole('alert').waitFor();
    await look('yaml', '1 problem');

    await button(page, 'Undo').click();
    await page.goto(`${site.stack.url}/#/workflows/digest`);
    await look('collect', 'in 1 hour');
    for (const [id, text] of [
      ['remind', '1 tick'],
      ['send', 'Also retry on'],
      ['reply', 'The first of these'],
    ]) {
      await openStep(page, id);
      await look(id === 'remind' ? 'repeat' : id, text);
    }
    await button(page, 'Publish').click();
    await look('publish', 'No version is live yet');
    await page.keyboard.press('Escape');

    await page.goto(`${site.stack.url}/#/workflows/checkout`);
    await openStep(page, 'thanks');
    await look('redirect', 'Hosts that a token may choose');
    await openStep(page, 'record');
    await look('kafka', 'KAFKA_BROKERS');
    await form(page).press('Escape');
    await card(page, 'record').locator(':focus').waitFor();

    expect(found).toEqual([]);
  },
);
