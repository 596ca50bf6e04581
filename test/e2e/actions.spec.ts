import { startSmtp } from '../stack/index.js';
import { useHooks } from './hooks.fixture.js';
import { api, mode, shared, unique } from './stack.fixture.js';

const hooks = useHooks();

it.concurrent(
  'sends mail, tries again after a passing refusal, and keeps data out of its headers and markup',
  async () => {
    const [name, subject] = [unique('mail'), unique('u')];
    const refusals = [451];
    const smtp = await startSmtp(() => refusals.shift(), Number(new URL(shared.env.SMTP_URL).port));
    try {
      await api.ok('PUT', `/v1/subjects/${subject}`, { email: 'ana@example.com' });
      const email = {
        to: '{{ subject.email }}',
        subject: 'Hi {{ event.data.name }}',
        html: '<p>{{ event.data.name }}</p>',
      };
      await api.publish(name, [{ id: 'mail', email, retry: { backoff: '10 ms' } }]);
      await api.send({ type: name, subject, data: { name: '<b>\r\nBcc: eve@example.com' } });
      const [run] = await api.untilEnded({ workflow: name });
      expect(run).toMatchObject({ status: 'completed', steps: [{ attempts: [{}, {}] }] });
      expect(smtp.mails).toMatchObject([{ from: 'morrow@example.com', to: ['ana@example.com'] }]);
      const [headers, body] = smtp.mails[0].source.split('\r\n\r\n');
      expect(headers).toContain(run.id);
      expect(headers).not.toMatch(/^Bcc:/m);
      expect(body).toContain('<p>&lt;b&gt;');
    } finally {
      await smtp.close();
    }
  },
);

it.concurrent('publishes a kafka action only where Kafka is set up, and names the setting', async () => {
  const name = unique('kafka');
  const document = { name, trigger: { event: name }, steps: [{ id: 'k', kafka: { topic: 'orders', value: 'x' } }] };
  expect(await api.call('PUT', `/v1/workflows/${name}?publish=true`, document)).toMatchObject(
    mode === 'cluster' ? { status: 200 } : { status: 422, body: { detail: expect.stringContaining('KAFKA_BROKERS') } },
  );
});

it.concurrent('sends a secret only to its host, and shows it in no answer', async () => {
  const name = unique('secret');
  const [here, elsewhere] = ['HERE', 'ELSEWHERE'].map((word) => `${word}_${name.slice(-8).toUpperCase()}`);
  const value = unique('token-of-great-value');
  await api.ok('PUT', `/v1/secrets/${here}`, { value, hosts: ['127.0.0.1'] });
  await api.ok('PUT', `/v1/secrets/${elsewhere}`, { value, hosts: ['api.example'] });
  hooks.script(name, ({ headers }) => ({ body: `You sent ${headers.authorization}` }));
  const call = (id: string, secret: string) => ({
    id,
    http: { url: hooks.url(name), headers: { authorization: { secret } } },
  });
  await api.publish(name, [call('a', here), { id: 'echo', log: '{{ steps.a.output.body }}' }, call('b', elsewhere)]);
  await api.send({ type: name });

  const [run] = await api.untilEnded({ workflow: name });
  expect(run.steps.map(({ status }) => status)).toEqual(['completed', 'completed', 'failed']);
  expect(hooks.hits(name)).toMatchObject([{ headers: { authorization: value } }]);
  const shown = JSON.stringify([run, await api.list('/v1/secrets'), await api.list('/v1/actions', { workflow: name })]);
  expect(shown).toContain('You sent');
  expect(shown).not.toContain(value);
});
