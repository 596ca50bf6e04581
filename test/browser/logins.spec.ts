import { expect, it } from '@jest/globals';
import { until } from '../stack/index.js';
import { useConsole } from './console.fixture.js';
import { field, openStep } from './editor.fixture.js';

const site = useConsole();

const SOURCE = `name: crm
trigger: { event: a }
steps:
  - id: call
    http:
      url: https://crm.example/contacts
      auth: { secret: CRM }
`;

it('keeps the login of a step that it edits, and lists every kind of secret', async () => {
  const { api } = site.stack;
  const hosts = ['crm.example'];
  const oauth2 = { tokenUrl: 'https://id.example/token', clientId: 'a', clientSecret: 'b' };
  await api.ok('PUT', '/v1/secrets/CRM', { oauth2, hosts });
  await api.ok('PUT', '/v1/secrets/OLD', { basic: { username: 'a', password: 'b' }, hosts });
  await api.ok('PUT', '/v1/secrets/HOOK', { value: 'c' });
  await api.ok('PUT', '/v1/workflows/crm', SOURCE, { 'content-type': 'application/yaml' });

  const page = await site.open('/workflows/crm');
  const saved = async (source: string) => {
    await page.keyboard.press('ControlOrMeta+s');
    await until('the draft is saved', async () => (await api.get('/v1/workflows/crm')).draft.source === source);
  };
  await openStep(page, 'call');
  await field(page, 'URL').fill('https://crm.example/people');
  const edited = SOURCE.replace('contacts', 'people');
  await saved(edited);
  await field(page, 'Log in with').selectOption('OLD');
  expect(await field(page, 'Log in with').locator('option').allTextContents()).toEqual(['No login', 'CRM', 'OLD']);
  expect(await page.getByRole('button', { name: 'Use a secret: URL' }).count()).toBe(0);
  await saved(edited.replace('CRM', 'OLD'));
  await field(page, 'Log in with').selectOption('');
  await saved(edited.replace(/ +auth.*\n/, ''));

  const settings = await site.open('/settings?tab=secrets');
  for (const text of ['OAuth 2 login', 'Basic login', 'None: it only verifies'])
    await settings.getByText(text).waitFor();
  expect(await settings.getByRole('button', { name: 'Replace' }).count()).toBe(3);
});
