import { Metrics, watchBus } from './metrics.js';

it("adds up the lag of the public topics, so that no workspace's name is shown", async () => {
  const metrics = new Metrics();
  const lag = { events: 1, 'events.acme': 2, 'events.shop': 4, 'dead-letters': 0 };
  watchBus(metrics, { readings: async () => ({ lag, outboxAgeMs: 0 }) });
  await metrics.metrics();
  expect((await metrics.metrics()).match(/^morrow_consumer_lag.*/gm)).toEqual([
    'morrow_consumer_lag{topic="events"} 7',
    'morrow_consumer_lag{topic="dead-letters"} 0',
  ]);
});
