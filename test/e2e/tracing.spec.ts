import kafkajs from 'kafkajs';
import { SERVICES, startCollector, startReceiver, until } from '../stack/index.js';
import { mode, withOwnStack } from './stack.fixture.js';

const TRACE = '0af7651916cd43dd8448eb211c80319c';
const PRODUCER = 'b7ad6b7169203331';
const traceparent = `00-${TRACE}-${PRODUCER}-01`;
const headerOf = (span) => `00-${span.trace}-${span.id}-01`;

async function produce({ KAFKA_BROKERS, MORROW_TOPIC_PREFIX }, message) {
  const producer = new kafkajs.Kafka({ brokers: [KAFKA_BROKERS], logLevel: kafkajs.logLevel.NOTHING }).producer();
  await producer.connect();
  await producer.send({ topic: `${MORROW_TOPIC_PREFIX}.events`, messages: [message] }).finally(producer.disconnect);
}

it("keeps an event's trace across a restart during its wait, and keeps secrets out of it", async () => {
  const collector = await startCollector();
  const receiver = await startReceiver(({ path }) => ({
    status: path === '/flaky' && receiver.hitsAt(path).length === 1 ? 503 : 200,
    body: 'hush-answer',
  }));
  const spansOf = (name: string, count: number, test) =>
    until(`${count} spans of ${name}`, () => {
      const found = collector.spans.filter((span) => span.name === name && test(span));
      return found.length >= count && found;
    });
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `${collector.url}/`,
    OTEL_EXPORTER_OTLP_HEADERS: 'x-team=shop',
    OTEL_BSP_SCHEDULE_DELAY: '100',
  };

  await withOwnStack(
    async (stack) => {
      const { api } = stack;
      const hosts = ['127.0.0.1'];
      await api.ok('PUT', '/v1/secrets/token', { value: 'hush-token', hosts });
      await api.ok('PUT', '/v1/secrets/hook', { value: `${receiver.url}/hush-path`, hosts });
      const http = { url: `${receiver.url}/flaky`, headers: { 'x-token': { secret: 'token' } }, body: 'hush-body' };
      await api.publish('remind', [
        { id: 'call', delay: { for: '30 days' }, http, retry: { attempts: 2, backoff: '1 second' } },
        { id: 'hidden', needs: ['call'], http: { url: { secret: 'hook' } } },
      ]);
      await api.publish('greet', [{ id: 'call', http: { url: `${receiver.url}/{{ event.id }}?key=hush-query` } }]);

      const event = { type: 'remind', id: 'traced', subject: 'hush-subject', data: { card: 'hush-data' } };
      await api.ok('POST', '/v1/events', event, { traceparent });
      const [wait] = await api.untilWaits({ workflow: 'remind' });
      expect(await spansOf('accept event', 1, () => true)).toMatchObject([
        { trace: TRACE, parent: PRODUCER, service: 'morrow', attributes: { 'cloudevents.event_id': 'traced' } },
      ]);
      await stack.kill('SIGKILL');
      await stack.start();
      await api.ok('POST', `/v1/waits/${wait.id}/run-now`);

      const attempts = await spansOf('attempt http', 3, (span) => span.trace === TRACE && span.parent === PRODUCER);
      expect(receiver.hits.map((hit) => hit.headers.traceparent)).toEqual(attempts.map(headerOf));
      expect(attempts).toMatchObject([
        { failed: true, attributes: { 'morrow.attempt': 1, 'http.response.status_code': 503, 'morrow.run': wait.run } },
        { failed: false, attributes: { 'morrow.attempt': 2, 'server.address': '127.0.0.1' } },
        { failed: false, attributes: { 'morrow.step': 'hidden', 'morrow.workflow': 'remind' } },
      ]);
      expect(attempts[2].attributes['server.address']).toBeUndefined();

      // A producer's choice not to sample is kept.
      await api.send({ type: 'greet', id: 'unsampled', traceparent: `00-${'1'.repeat(32)}-${PRODUCER}-00` });
      const [unsampled] = await receiver.untilHits('/unsampled?key=hush-query');
      expect(unsampled.headers.traceparent).toMatch(/^00-1{32}-\w{16}-00$/);

      // An event with no trace begins one.
      const bare = { type: 'greet', id: 'bare' };
      await (mode === 'cluster' ? produce(stack.env, { value: JSON.stringify(bare) }) : api.send(bare));
      const [hit] = await receiver.untilHits('/bare?key=hush-query');
      // A clean stop exports what is left.
      expect(await stack.kill('SIGTERM')).toEqual([0]);
      const root = collector.spans.find((span) => span.attributes['cloudevents.event_id'] === 'bare');
      expect(root.parent).toBeUndefined();
      expect(collector.spans.filter((span) => span.parent === root.id).map(headerOf)).toEqual([
        hit.headers.traceparent,
      ]);

      expect(collector.spans.map((span) => span.trace)).not.toContain('1'.repeat(32));
      for (const { path, headers, bytes } of collector.requests) {
        expect([path, headers['x-team']]).toEqual(['/v1/traces', 'shop']);
        expect(bytes.toString('latin1')).not.toMatch(new RegExp(`hush|${stack.key}`));
      }
    },
    { env, layout: [SERVICES] },
  ).finally(() => Promise.all([collector.close(), receiver.close()]));
}, 400_000);
