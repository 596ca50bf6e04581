import { Database } from '@morrow/database';
import { until } from '../stack/index.js';

const PEOPLE = 'ada grace alan edsger barbara donald radia leslie margaret dennis frances niklaus'.split(' ');

/** Answers as a shop's services would, of which the CRM is refusing. */
export const shopAnswer = ({ path }) => ({
  status: path === '/crm/contacts' ? 422 : 200,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(path === '/crm/contacts' ? { error: 'The phone number is not valid.' } : { ok: true }),
});

/** Fills a workspace with runs in every state. Resolves with the ids of a waiting and a failed run. */
export async function seedShop(api, shop: string) {
  await api.ok('PATCH', '/v1/workspace', {
    timezone: 'Europe/Berlin',
    synonyms: { 'close of business': '5:30 PM', 'tea time': '4:00 PM' },
    calendars: { office: { country: 'DE', holidays: ['2027-12-24', '2027-12-31'] } },
    vars: { shop, free_shipping_over: 50 },
  });
  await api.ok('PUT', '/v1/secrets/PAYMENTS_KEY', { value: 'not-a-real-key', hosts: ['api.payments.example'] });
  await api.ok('POST', '/v1/keys', { name: 'Checkout service', role: 'producer' });
  const post = (path) => ({
    url: `{{ vars.shop }}/${path}`,
    body: { customer: '{{ subject.id }}', order: '{{ event.data.order }}' },
  });
  const on = (event, description) => ({ trigger: { event }, description });
  await api.publish(
    'review-request',
    [
      { id: 'receipt', http: post('receipts') },
      { id: 'tag', set: { lastOrder: '{{ event.data.order }}' } },
      {
        id: 'review',
        later: { for: '3 business days', calendar: 'office', window: { from: '09:00', to: '18:00' } },
        steps: [
          { id: 'ask', emit: { type: 'review.requested' } },
          { id: 'reviewed', waitFor: { event: 'review.written', match: 'subject', timeout: '7 days' } },
        ],
      },
    ],
    on('order.completed', 'Ask for a review once the parcel has arrived'),
  );
  await api.publish(
    'abandoned-cart',
    [{ id: 'nudge', delay: '{{ event.data.hours }} hours', http: post('nudges') }],
    on('cart.updated', 'Remind people of what they left behind'),
  );
  await api.publish(
    'crm-sync',
    [
      { id: 'upsert', http: post('crm/contacts') },
      { id: 'note', log: 'Synced' },
    ],
    on('user.changed', 'Keep contacts current'),
  );
  await api.publish(
    'welcome',
    [{ id: 'greet', delay: '1 second', http: post('welcome') }],
    on('user.created', 'Say hello'),
  );
  await api.publish(
    'stock-export',
    [{ id: 'export', delay: { for: '2 hours', queue: 'warehouse' }, http: post('stock') }],
    on('stock.changed', 'One export every two hours'),
  );
  await api.publish('weekly-digest', [{ id: 'send', http: post('digest') }], {
    trigger: { schedule: { every: 'week', on: 'mon', at: '08:00' } },
  });
  await api.ok('POST', '/v1/schedules/weekly-digest/cancel');
  await api.ok('PUT', '/v1/workflows/win-back', {
    name: 'win-back',
    ...on('user.lapsed', 'An offer after 90 days'),
    steps: [{ id: 'note', log: 'Lapsed' }],
  });

  const event = (type, n, data = {}) => ({
    type,
    id: `${type}-${1040 + n}`,
    source: 'shop',
    subject: `${PEOPLE[n % PEOPLE.length]}@example.com`,
    data: { order: `A-${1040 + n}`, ...data },
  });
  const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
  await api.send(many(90, (n) => event('cart.updated', n, { hours: 1 + ((n * n * 7 + n) % 43) })));
  await api.send(many(6, (n) => event('stock.changed', n)));
  await api.send(
    many(8, (n) => [
      event('user.created', n),
      ...(n % 3 === 1 ? [event('user.changed', n + 2)] : []),
      event('order.completed', n + 5, { total: 84.5, currency: 'EUR', items: ['Teapot', 'Sencha, 100 g'] }),
    ]).flat(),
  );
  await api.untilEnded({ workflow: 'welcome' }, 8);
  const [failed] = await api.untilEnded({ workflow: 'crm-sync' }, 3);
  const [waiting] = await until('eight waiting orders', async () => {
    const runs = await api.list('/v1/runs', { workflow: 'review-request', status: 'waiting' });
    return runs.length === 8 && runs;
  });
  return { waiting: waiting.id, failed: failed.id };
}

/** Only Kafka or a fault sets messages aside, so these are written into the log while the server is stopped. */
export async function seedDeadLetters(stack) {
  const command = { kind: 'sync-schedule', workspace: 'default', at: Date.now(), workflow: 'weekly-digest' };
  await stack.kill('SIGTERM');
  const database = await Database.open({ folder: stack.env.MORROW_DATA });
  for (const [topic, reason, payload] of [
    ['events', 'type: An event needs a type.', '{"subject":"ada@example.com","data":{"note":"<b>Grüße</b>"}}'],
    ['commands', 'The handler failed.', JSON.stringify(command)],
  ]) {
    await database.query(
      `insert into log.dead_letters (workspace, id, at, document, payload) values ('default', $1, $2, $3, $4)`,
      [topic, Date.now(), JSON.stringify({ topic, reason }), Buffer.from(payload)],
    );
  }
  await database.close();
  await stack.start();
}
