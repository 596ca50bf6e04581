import { readYaml } from '../editor/draft/source.js';
import { draftOf, filledIn, openDraft } from './source-draft.js';

const SHOP = `# Ours.
$schema: ./source.json
source: shop
webhook:
  verify:
    hmac: { header: x-sign, prefix: 'v1 ' } # from their manual
  secret: [OLD, NEW]
event:
  type: order.{{ body.status }}
  data:
    account: 9007199254740993 # ours
`;
const valueOf = ({ text }) => readYaml(text).value;

it.each([{ input: 'kafka' }, { scheme: 'token' }, { scheme: 'twilio' }, { makes: 'subject' }])(
  'gives the text back as it was after %j and back',
  (choice) => {
    const opened = openDraft(SHOP);
    const switched = filledIn(opened, choice);
    expect(switched.text).not.toBe(SHOP);
    expect(filledIn(switched, { input: 'webhook', scheme: 'hmac', makes: 'event' }).text).toBe(SHOP);
  },
);

it('changes only what is typed', () => {
  expect(filledIn(openDraft(SHOP), { type: ' paid ' }).text).toBe(SHOP.replace('order.{{ body.status }}', 'paid'));
});

it('keeps the fields that are not in use through an edit of the YAML, broken or not', () => {
  const kafka = filledIn(openDraft(SHOP), { input: 'kafka', topic: 'orders' });
  const broken = draftOf(`${kafka.text}if: [`, kafka.typed);
  expect(broken.fault).toBeDefined();
  const edited = draftOf(`${kafka.text}if: body.live\n`, broken.typed);
  expect(valueOf(filledIn(edited, { input: 'webhook' }))).toEqual({ ...valueOf({ text: SHOP }), if: 'body.live' });
});

it.each([
  [{ scheme: 'token', secret: 'A' }, { webhook: { verify: 'token', secret: 'A' } }],
  [{ scheme: 'token', tokenHeader: 'X-Key' }, { webhook: { verify: { token: { header: 'X-Key' } } } }],
  [{ scheme: 'twilio', url: 'https://a.example' }, { webhook: { verify: 'twilio', url: 'https://a.example' } }],
  [
    { scheme: 'github', url: 'https://a.example', secret: 'A\nB' },
    { webhook: { verify: 'github', secret: ['A', 'B'] } },
  ],
  [
    { input: 'kafka', topic: 't', makes: 'subject', type: 'x', attributes: '{{ body.after }}' },
    { kafka: { topic: 't' }, subject: { attributes: '{{ body.after }}' } },
  ],
  [
    { input: 'kafka', data: "n: '{{ body.n }}'" },
    { kafka: {}, event: { data: { n: '{{ body.n }}' } } },
  ],
])('writes %j', (typed, document) => {
  expect(valueOf(filledIn(openDraft(), { name: 'a', ...typed }))).toEqual({ source: 'a', ...document });
});

it('says why data cannot be read, and keeps its text', () => {
  const { unread, typed } = filledIn(openDraft(SHOP), { data: 'n: {{ body.n }}' });
  expect([unread.data, typed.data]).toEqual([expect.stringContaining('quotes'), 'n: {{ body.n }}']);
});
