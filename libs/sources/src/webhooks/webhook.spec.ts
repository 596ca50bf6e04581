import { createHmac } from 'node:crypto';
import { createRequire } from 'node:module';
import { sign } from '@octokit/webhooks-methods';
import { Webhook as Standard } from 'standardwebhooks';
import { mapped, sourceOf } from '../source.fixture.js';

const require = createRequire(import.meta.url);
const SECRET = `whsec_${Buffer.from('a secret of some length').toString('base64')}`;
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
/** Parsing this and writing it again would give other bytes. */
const BODY = '{ "id": "evt_1",  "type": "invoice.paid", "name": "Zo\\u00eb Müller", "action": "opened" }\n';
const seconds = (at: number) => String(Math.floor(at / 1000));
const request = (body: string, headers: object, url = '/hooks/default/mine') => ({
  url,
  headers,
  body: Buffer.from(body),
});
const hook = (verify, more = {}) => sourceOf({ webhook: { verify, secret: 'S', ...more } });
const isBelieved = (verify, given, secrets = [SECRET], more = {}) =>
  hook(verify, more).webhook.doubt(given, secrets, Date.now()) === undefined;

function slack(body: string, at = Date.now()) {
  const signature = `v0=${createHmac('sha256', SECRET)
    .update(`v0:${seconds(at)}:${body}`)
    .digest('hex')}`;
  return request(body, { ...FORM, 'x-slack-signature': signature, 'x-slack-request-timestamp': seconds(at) });
}

const standard = (prefix: string, Signer) => (body: string, at: number) =>
  request(body, {
    [`${prefix}-id`]: 'msg_1',
    [`${prefix}-timestamp`]: seconds(at),
    [`${prefix}-signature`]: `v1,b2xk ${new Signer(SECRET).sign('msg_1', new Date(at), body)}`,
  });

/** What each vendor's own library signs, and the event that it makes with no mapping. */
const VENDORS = {
  stripe: {
    sign: (payload: string, at: number) =>
      request(payload, {
        'stripe-signature': require('stripe').webhooks.generateTestHeaderString({
          payload,
          secret: SECRET,
          timestamp: Number(seconds(at)),
        }),
      }),
    event: { id: 'evt_1', type: 'stripe.invoice.paid' },
    isTimed: true,
  },
  github: {
    sign: async (body: string) =>
      request(body, {
        'x-hub-signature-256': await sign(SECRET, body),
        'x-github-event': 'issues',
        'x-github-delivery': 'd1',
      }),
    event: { id: 'd1', type: 'github.issues.opened' },
  },
  shopify: {
    sign: (body: string) =>
      request(body, {
        'x-shopify-hmac-sha256': require('@shopify/shopify-api/test-helpers').getHmac(body, SECRET),
        'x-shopify-topic': 'orders/create',
        'x-shopify-webhook-id': 'w1',
      }),
    event: { id: 'w1', type: 'shopify.orders.create' },
  },
  slack: { sign: slack, event: { type: 'slack.invoice.paid' }, isTimed: true },
  standard: { sign: standard('webhook', Standard), event: { id: 'msg_1', type: 'invoice.paid' }, isTimed: true },
  svix: { verify: 'standard', sign: standard('svix', require('svix').Webhook), event: { id: 'msg_1' }, isTimed: true },
};

it.each(Object.entries(VENDORS))('believes what %s signs, and nothing else', async (name, vendor) => {
  const { verify = name, event, isTimed = false } = vendor;
  const signed = await vendor.sign(BODY, Date.now());
  expect(isBelieved(verify, signed)).toBe(true);
  expect(isBelieved(verify, signed, ['the next one', SECRET])).toBe(true);
  expect(isBelieved(verify, signed, ['another'])).toBe(false);
  expect(isBelieved(verify, signed, [])).toBe(false);
  expect(isBelieved(verify, { ...signed, body: Buffer.from(BODY.trim()) })).toBe(false);
  expect(isBelieved(verify, request(BODY, {}))).toBe(false);
  for (const shift of [-400_000, 400_000]) {
    expect(isBelieved(verify, await vendor.sign(BODY, Date.now() + shift))).toBe(!isTimed);
  }
  const source = hook(verify);
  const input = source.webhook.inputOf(signed, 'fresh');
  expect(Object.keys(input.headers).join()).not.toMatch(/signature|hmac/);
  expect((await mapped(source, input.body, input)).events).toMatchObject([
    { ...event, source: 'mine', data: JSON.parse(BODY) },
  ]);
});

it("signs for Slack what Slack's own library believes, and knows its kinds of request", async () => {
  const { headers } = slack(BODY);
  const given = { ...headers, 'x-slack-request-timestamp': Number(headers['x-slack-request-timestamp']) };
  expect(require('@slack/bolt').isValidSlackRequest({ signingSecret: SECRET, body: BODY, headers: given })).toBe(true);
  const read = (body) => mapped(hook('slack'), body, { headers: FORM });
  expect(await read({ type: 'url_verification', challenge: 'c' })).toMatchObject({
    events: [],
    challenge: { body: '{"challenge":"c"}' },
  });
  expect((await read({ type: 'event_callback', event_id: 'Ev1', event: { type: 'message' } })).events).toMatchObject([
    { id: 'Ev1', type: 'slack.message' },
  ]);
  expect((await read('command=%2Fremind&text=me+now&trigger_id=t1')).events).toMatchObject([
    { id: 't1', type: 'slack.command', data: { text: 'me now' } },
  ]);
  const payload = new URLSearchParams({ payload: '{"type":"block_actions","trigger_id":"t2"}' });
  expect((await read(String(payload))).events).toMatchObject([{ id: 't2', type: 'slack.block_actions' }]);
});

it('believes Twilio behind a proxy, for a form and for JSON', async () => {
  const { getExpectedBodyHash, getExpectedTwilioSignature } = require('twilio');
  const fields = { MessageSid: 'SM1', MessageStatus: 'delivered', Body: 'Grüße & +1', Media: ['b', 'a'] };
  const form = 'MessageSid=SM1&MessageStatus=delivered&Body=Gr%C3%BC%C3%9Fe+%26+%2B1&Media=b&Media=a';
  const sent = (address: string, body = form, path = '/hooks/default/mine?a=1', signs: object = fields) =>
    request(
      body,
      {
        ...FORM,
        host: 'ingest:7070',
        'x-forwarded-host': 'morrow.example',
        'x-twilio-signature': getExpectedTwilioSignature(SECRET, address + path, signs),
      },
      path,
    );
  expect(isBelieved('twilio', sent('https://morrow.example'))).toBe(true);
  expect(isBelieved('twilio', sent('https://morrow.example:443'))).toBe(true);
  expect(isBelieved('twilio', sent('https://morrow.example', `${form}&To=1`))).toBe(false);
  expect(isBelieved('twilio', sent('https://example.com/in'))).toBe(false);
  expect(
    isBelieved('twilio', sent('https://example.com/in'), [SECRET], {
      url: 'https://example.com/in/hooks/default/mine',
    }),
  ).toBe(true);
  const long = { Body: 'x'.repeat(70_000) };
  expect(isBelieved('twilio', sent('https://morrow.example', `Body=${long.Body}`, '/hooks/default/mine', long))).toBe(
    false,
  );
  const withDigest = `/hooks/default/mine?bodySHA256=${getExpectedBodyHash(BODY)}`;
  expect(isBelieved('twilio', sent('https://morrow.example', BODY, withDigest, {}))).toBe(true);
  expect(isBelieved('twilio', sent('https://morrow.example', '{}', withDigest, {}))).toBe(false);
  expect(isBelieved('twilio', sent('https://morrow.example', BODY, '/hooks/default/mine', {}))).toBe(false);

  const eventOf = async (body: string, id: string) =>
    (await mapped(hook('twilio'), body, { id, headers: FORM })).events[0];
  expect(await eventOf(form, 'one')).toMatchObject({ type: 'twilio.message.delivered', data: fields });
  expect((await eventOf(form, 'one')).id).toBe((await eventOf(form, 'two')).id);
  expect((await eventOf(form, 'one')).id).not.toBe((await eventOf(form.replace('delivered', 'read'), 'one')).id);
});

it('checks an HMAC as it is described', () => {
  const digest = (algorithm: string, encoding) => createHmac(algorithm, SECRET).update(BODY).digest(encoding);
  const plain = { hmac: { header: 'X-Signature' } };
  expect(isBelieved(plain, request(BODY, { 'x-signature': digest('sha256', 'hex').toUpperCase() }))).toBe(true);
  expect(isBelieved(plain, request(BODY, { 'x-signature': digest('sha256', 'hex').slice(0, 20) }))).toBe(false);
  const full = { hmac: { header: 'X-Signature', algorithm: 'sha512', encoding: 'base64', prefix: 'v1=' } };
  expect(isBelieved(full, request(BODY, { 'x-signature': `v1=${digest('sha512', 'base64')}` }))).toBe(true);
  expect(isBelieved(full, request(BODY, { 'x-signature': digest('sha512', 'base64') }))).toBe(false);
});

it('takes a token wherever senders can put one, and shows it to no mapping', () => {
  const token = 'a+b/c=';
  const ways = [
    request('', { authorization: `Bearer ${token}` }),
    request('', { authorization: token }),
    request('', { authorization: `Basic ${btoa(`user:${token}`)}` }),
    request('', {}, `/hooks/default/mine?shop=1&token=${token}`),
    request('', {}, `/hooks/default/mine?token=${encodeURIComponent(token)}`),
  ];
  for (const way of ways) {
    expect([isBelieved('token', way, [token]), isBelieved('token', way, ['a'])]).toEqual([true, false]);
    expect(JSON.stringify(hook('token').webhook.inputOf(way, 'id'))).not.toMatch(/token|authorization/);
  }
  const named = { token: { header: 'X-Gitlab-Token' } };
  expect(isBelieved(named, request('', { 'x-gitlab-token': token }), [token])).toBe(true);
  expect([isBelieved(named, ways[0], [token]), isBelieved('token', request('', {}), [token])]).toEqual([false, false]);
});
