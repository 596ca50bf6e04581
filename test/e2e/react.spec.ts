import { until } from '../stack/index.js';
import { DAY_SECONDS, inSeconds, range, told, useHooks } from './hooks.fixture.js';
import { api, unique } from './stack.fixture.js';

const hooks = useHooks();

it.concurrent('moves a wait with its subject, later and earlier', async () => {
  const [name, subject] = [unique('follow'), unique('u')];
  const updated = (visit: string) => ({ type: 'morrow.subject.updated', subject, data: { visit } });
  await api.publish(name, [hooks.step('x', name, { delay: { until: '{{ subject.visit }}' } }, 1)]);
  await api.send([updated(inSeconds(DAY_SECONDS)), { type: name, subject }]);
  await api.untilWaits({ workflow: name });

  const later = inSeconds(2 * DAY_SECONDS);
  await api.ok('PUT', `/v1/subjects/${subject}`, { visit: later });
  expect((await api.list('/v1/waits', { subject })).map(({ dueAt }) => Date.parse(dueAt))).toEqual([Date.parse(later)]);
  const sooner = inSeconds(2);
  await api.send(updated(sooner));
  const [run] = await api.untilEnded({ workflow: name });
  expect(run.steps[0].notes.filter(({ code }) => code === 'moved')).toHaveLength(2);
  expect(hooks.hits(name).map(({ at }) => at >= Date.parse(sooner))).toEqual([true]);
});

it.concurrent('cancels the matching runs, whichever of the two events is processed first', async () => {
  const [name, refund] = [unique('order'), unique('refund')];
  await api.publish(name, [hooks.step('x', name, { delay: '1 ms' })], {
    cancelOn: [{ event: refund, match: 'data.n' }],
  });
  // With no subject the events spread over all partitions. All are accepted at one instant, before any wait is due.
  const events = (type: string, numbers: number[]) => numbers.map((n) => ({ type, data: { n } }));
  await api.send([...events(refund, [0]), ...events(name, range(100)), ...events(refund, range(100).slice(10))]);
  const runs = await api.untilEnded({ workflow: name }, 100);
  expect(hooks.numbers(name).sort()).toEqual(range(10));
  expect(runs.filter((run) => told(run).x.endsWith('cancelled_by_event'))).toHaveLength(90);
});

it.concurrent('cancels more runs with one event than fit in a page, those of old versions too', async () => {
  const [name, stop] = [unique('many'), unique('stop')];
  const steps = [{ id: 'p', delay: '9 days' }];
  await api.publish(name, steps, { cancelOn: [{ event: stop, match: 'data.id' }] });
  await api.send(range(450).map(() => ({ type: name, data: { id: 7 } })));
  await api.untilWaits({ workflow: name }, 450);
  await api.publish(name, steps);
  await api.send({ type: stop, data: { id: '7' } });
  await until('no wait is left', async () => (await api.list('/v1/waits', { workflow: name })).length === 0);
  await until(
    'the log agrees',
    async () => (await api.list('/v1/runs', { workflow: name, status: 'cancelled' })).length === 450,
  );
  expect(await api.list('/v1/runs', { workflow: name })).toHaveLength(450);
});

it.concurrent('ends a waitFor with an event, even one that came early, or at its deadline', async () => {
  const [name, reply] = [unique('task'), unique('reply')];
  await api.publish(name, [
    { id: 'gate', delay: '9 days' },
    { id: 'reply', waitFor: { event: reply, match: 'subject', timeout: '{{ event.data.timeout }}' } },
    hooks.step(
      'x',
      name,
      {},
      '{{ subject.id }} {{ steps.reply.output.timedOut }} {{ steps.reply.output.event.data.n | default: 0 }}',
    ),
  ]);
  const [early, timely, silent] = ['early', 'timely', 'silent'].map(unique);
  await api.send(
    [early, timely, silent].map((subject) => ({
      type: name,
      subject,
      data: { timeout: subject === silent ? '1 second' : '1 day' },
    })),
  );
  await api.send({ type: reply, subject: early, data: { n: 1 } });
  await api.untilWaits({ workflow: name }, 3);
  await api.ok('POST', '/v1/waits/run-now', { workflow: name });
  expect(await api.list('/v1/waits', { subject: timely })).toMatchObject([{ kind: 'waitFor', step: 'reply' }]);
  await api.send({ type: reply, subject: timely, data: { n: 2 } });
  await api.untilEnded({ workflow: name }, 3);
  expect(hooks.numbers(name).sort()).toEqual([`${early} false 1`, `${silent} true 0`, `${timely} false 2`]);
});

it.concurrent.each([
  ['replace', 19, 20],
  ['skip', 0, 1],
])('leaves one run for a key with overlap: %s', async (policy, survivor, runs) => {
  const name = unique(policy);
  await api.publish(name, [hooks.step('x', name, { delay: '9 days' })], {
    overlap: { policy, key: '{{ event.data.key }}' },
  });
  // Which run is skipped depends on the order of processing, which only a subject fixes. Which is replaced does not.
  const subject = policy === 'skip' ? name : undefined;
  await api.send([
    ...range(20).map((n) => ({ type: name, subject, data: { n, key: 'k' } })),
    { type: name, subject, data: { n: 99, key: 'other' } },
  ]);
  await until(
    'every event is applied',
    async () => (await api.list('/v1/runs', { workflow: name })).length === runs + 1,
  );
  expect(await api.ok('POST', '/v1/waits/run-now', { workflow: name })).toMatchObject({ count: 2 });
  await api.untilEnded({ workflow: name }, runs + 1);
  expect(hooks.numbers(name).sort()).toEqual([survivor, 99]);
});

it.concurrent('sets attributes and emits an event that starts another workflow', async () => {
  const [name, won, subject] = [unique('deal'), unique('won'), unique('u')];
  await api.publish(won, [hooks.step('x', won, {}, '{{ subject.stage }} {{ event.data.n }}')]);
  await api.publish(name, [
    { id: 'mark', set: { stage: 'won' } },
    {
      id: 'tell',
      throttle: { limit: 5, per: '1 second' },
      emit: { type: won, subject: '{{ subject.id }}', data: { n: '{{ event.data.n }}' } },
    },
  ]);
  await api.send(`{"type":"${name}","subject":"${subject}","data":{"n":9007199254740993}}`);
  expect(await hooks.until(won)).toMatchObject([{ body: { n: 'won 9007199254740993' } }]);
  expect(await api.get(`/v1/subjects/${subject}`)).toEqual({ stage: 'won' });
});
