import { setDaysAhead } from '../stack/days-ahead.js';
import { until } from '../stack/index.js';
import { told, useHooks } from './hooks.fixture.js';
import { withOwnStack } from './stack.fixture.js';

const hooks = useHooks();
const layout = [['ingest', 'resolver', 'timer', 'executor', 'log']];

it(
  'forgets by default what ended 30 days ago, and leaves an unfinished run whole but for its old rounds',
  () =>
    withOwnStack(
      async (stack) => {
        const { api } = stack;
        async function comeBackAfter(days: number) {
          await stack.kill('SIGTERM');
          await setDaysAhead(stack, days);
          await stack.start();
        }
        await api.publish('short', [hooks.step('a', 'short')]);
        await api.publish('long', [
          hooks.step('first', 'long'),
          { id: 'pause', delay: '400 days' },
          { id: 'reply', waitFor: { event: 'reply', match: 'subject' } },
          hooks.step('last', 'long', {}, '{{ steps.first.output.status }} {{ subject.name }} {{ event.data.n }}'),
        ]);
        await api.ok('PUT', '/v1/subjects/u1', { name: 'Ada' });
        const call = { delay: '10 ms', http: { url: hooks.url('call') } };
        const { run: called } = await api.ok('PUT', '/v1/later/once', call);
        const short = { id: 'short', type: 'short', data: { n: 1 } };
        await api.send([{ type: 'long', subject: 'u1', data: { n: 2 } }, { type: 'reply', subject: 'u1' }, short]);
        await api.untilEnded({}, 2);
        const [wait] = await api.untilWaits({ step: 'pause' });
        const readLong = () => api.get(`/v1/runs/${wait.run}`);
        await until('the log shows the wait', async () => told(await readLong()).pause === 'delayed');
        const long = await readLong();

        await api.publish('rounds', [
          { id: 'r', repeat: { every: '20 days' }, steps: [hooks.step('a', 'rounds', {}, 1)] },
        ]);
        await api.send({ type: 'rounds' });
        const [round] = await api.untilWaits({ step: 'r' });
        const readRounds = async () => Object.keys(told(await api.get(`/v1/runs/${round.run}`))).join();

        await comeBackAfter(29);
        await until('the second round is over', async () => (await api.untilWaits({ step: 'r' }))[0].id !== round.id);
        expect(await readRounds()).toBe('r,a#0,a#1');
        await api.send([short, { ...short, id: 'recent', data: { n: 3 } }]);
        await api.untilEnded({ event: 'recent' });
        expect([hooks.numbers('short'), (await api.list('/v1/runs')).length]).toEqual([[1, 3], 5]);

        await comeBackAfter(32);
        await until('the old runs go', async () => (await api.list('/v1/runs')).length === 3);
        expect(await readRounds()).toBe('r,a#1');
        expect((await api.call('GET', `/v1/runs/${called}`)).status).toBe(404);
        await until('the key is forgotten', async () => (await api.call('GET', '/v1/later/once')).status === 404);
        await api.send(short);
        await hooks.until('short', 3);

        expect([await readLong(), await api.list('/v1/waits', { run: wait.run })]).toEqual([long, [wait]]);
        await api.ok('POST', `/v1/waits/${wait.id}/run-now`);
        const [ended] = await api.untilEnded({ workflow: 'long' });
        expect([told(ended).reply, hooks.numbers('long')]).toEqual(['completed event_arrived', [2, '200 Ada 2']]);
      },
      { layout },
    ),
  400_000,
);
