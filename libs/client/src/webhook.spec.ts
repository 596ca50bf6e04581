import { expect, it } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { verifyWebhook } from './webhook.js';

const secretOf = (text) => `whsec_${Buffer.from(text.repeat(32)).toString('base64')}`;
const [secret, other] = [secretOf('a'), secretOf('b')];
const body = '{"name":"Zoë"}';

function headersFrom(secrets, ageMs = 0) {
  const at = new Date(Date.now() - ageMs);
  return {
    'Webhook-Id': 'msg_1',
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': secrets.map((one) => new Webhook(one).sign('msg_1', at, body)).join(' '),
  };
}

it('accepts what the reference library signs, as text or bytes, and during a rotation', async () => {
  const headers = headersFrom([other, secret]);
  expect(await verifyWebhook({ secret, headers, body })).toMatchObject({ id: 'msg_1' });
  expect(await verifyWebhook({ secret, headers: new Headers(headers), body: Buffer.from(body) })).toMatchObject({
    id: 'msg_1',
  });
});

it.each([
  ['another body', { body: `${body} ` }, 'No signature matches'],
  ['another secret', { secret: other }, 'No signature matches'],
  ['another id', { headers: { ...headersFrom([secret]), 'Webhook-Id': 'msg_2' } }, 'No signature matches'],
  [
    'a broken signature',
    { headers: { ...headersFrom([secret]), 'webhook-signature': 'v1,%' } },
    'No signature matches',
  ],
  ['an old message', { headers: headersFrom([secret], 3_600_000) }, 'too far from now'],
  ['a message from the future', { headers: headersFrom([secret], -3_600_000) }, 'too far from now'],
  ['no time', { headers: { ...headersFrom([secret]), 'webhook-timestamp': 'soon' } }, 'too far from now'],
  ['no headers', { headers: {} }, 'webhook-id is missing'],
  ['an empty secret', { secret: 'whsec_' }, 'not a whsec_'],
  ['a parsed body', { body: JSON.parse(body) }, 'not parsed JSON'],
])('refuses %s', async (_name, change, message) => {
  await expect(verifyWebhook({ secret, headers: headersFrom([secret]), body, ...change })).rejects.toThrow(message);
});
