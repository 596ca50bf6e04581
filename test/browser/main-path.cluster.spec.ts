import { readFileSync } from 'node:fs';
import { afterAll, expect, it } from '@jest/globals';
import kafkajs from 'kafkajs';
import { PREFIXES, startSmtp, until, withKafkaAdmin } from '../stack/index.js';
import { confirm, useConsole } from './console.fixture.js';
import { addStep, button, field } from './editor.fixture.js';

const smtp = await startSmtp();
const site = useConsole(
  { SMTP_URL: smtp.url, MORROW_MAIL_FROM: 'shop@example.com', MORROW_PARTITIONS: '2' },
  'cluster',
);
afterAll(() => smtp.close());

const row = (page, text) => page.getByRole('row').filter({ hasText: text });
const go = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();

it("stands behind a proxy that routes as the manual's table does", () => {
  const table = readFileSync('docs/operating.md', 'utf8').matchAll(/^\| (\w+) \| (`\/v1\/.*) \|$/gm);
  const documented = [...table].map(([, service, paths]) => [service, paths.replaceAll('`', '').split(', ')]);
  expect(Object.fromEntries(documented)).toEqual({ ingest: PREFIXES.ingest, resolver: PREFIXES.resolver });
});

it('makes, publishes and runs a workflow that sends mail and a record, replays a dead letter into it, and reads the record', async () => {
  const { api, env } = site.stack;
  const topic = `orders-of-${env.MORROW_TOPIC_PREFIX}`;
  const kafka = new kafkajs.Kafka({ brokers: env.KAFKA_BROKERS.split(','), logLevel: kafkajs.logLevel.NOTHING });
  const consumer = kafka.consumer({ groupId: topic, maxWaitTimeInMs: 200 });
  const admin = (work) => withKafkaAdmin(env.KAFKA_BROKERS, work);
  await admin((client) => client.createTopics({ topics: [{ topic }], waitForLeaders: false }));
  try {
    const page = await site.open('/workflows/thanks');
    await field(page, 'Event type').fill('order.paid');
    await addStep(page, 'at the end', 'Delay');
    await field(page, 'Unit').selectOption('days');
    await addStep(page, 'at the end', 'Email');
    await field(page, 'To').fill('{{ subject.id }}');
    await field(page, 'Subject').fill('Thank you');
    await field(page, 'Text').fill('We have your order.');
    await addStep(page, 'at the end', 'Kafka record');
    await field(page, 'Topic').fill(topic);
    await field(page, 'Value').fill('{{ subject }}');
    await button(page, 'Publish').click();
    await confirm(page, 'Publish');
    await page.getByText('Version 1 is live').waitFor();

    await api.send({ type: 'order.paid', subject: 'ada@example.com' });
    await api.untilWaits({ workflow: 'thanks' });
    await go(page, 'Waits');
    await row(page, 'ada@example.com').getByRole('button', { name: 'Run now' }).click();
    await confirm(page, 'Run now');
    await api.untilEnded({ workflow: 'thanks' });
    await go(page, 'Runs');
    await row(page, 'Completed').getByRole('link', { name: 'thanks' }).click();
    await page.getByText('Attempt 1').nth(1).waitFor();
    expect(smtp.mails).toMatchObject([
      { to: ['ada@example.com'], source: expect.stringContaining('We have your order.') },
    ]);
    const records = [];
    await consumer.subscribe({ topics: [topic], fromBeginning: true });
    await consumer.run({ eachMessage: async ({ message }) => void records.push(String(message.value)) });
    await until('the record is read', () => records.length > 0);
    expect(records).toEqual([expect.stringContaining('ada@example.com')]);

    await api.ok('PUT', '/v1/secrets/HOOK', { value: 'sesame' });
    const event = { type: 'order.paid', subject: '{{ body.byuer }}' };
    await api.ok('PUT', '/v1/sources/shop', { source: 'shop', webhook: { verify: 'token', secret: 'HOOK' }, event });
    await go(page, 'Sources');
    await page.getByRole('link', { name: 'shop', exact: true }).click();
    const address = await page.getByRole('group', { name: 'Webhook address' }).innerText();
    expect(address).toMatch(/^https:/);
    await page.request.post(`${address}?token=sesame`, { data: { buyer: 'lin@example.com' }, failOnStatusCode: true });
    await page.getByRole('radio', { name: /Dead letter/ }).waitFor();
    await page.getByLabel('Subject', { exact: true }).fill('{{ body.buyer }}');
    await page.getByText('It makes 1 event').waitFor();
    await button(page, 'Save').click();
    await page.getByText('The source is saved').waitFor();
    await go(page, 'Dead letters');
    await row(page, 'byuer').getByRole('button', { name: 'Replay' }).click();
    await confirm(page, 'Replay');
    await api.untilWaits({ subject: 'lin@example.com' });
    await go(page, 'Events');
    await row(page, 'Started').getByRole('link', { name: 'lin@example.com' }).click();
    await page.getByRole('region', { name: 'Still to come' }).getByRole('button', { name: 'Run now' }).waitFor();
    expect(await api.list('/v1/dead-letters')).toEqual([]);

    await go(page, 'Sources');
    await page.getByRole('link', { name: 'New source' }).click();
    await page.getByLabel('Name', { exact: true }).fill('thanked');
    await page.getByLabel('A Kafka topic').check();
    await page.getByLabel('Topic', { exact: true }).fill(topic);
    await page.getByLabel('It reads').selectOption('earliest');
    await button(page, 'Save').click();
    await page.getByRole('radio', { name: /Mapped/ }).waitFor();
  } finally {
    await consumer.disconnect();
    await admin((client) => client.deleteTopics({ topics: [topic] }));
  }
});
