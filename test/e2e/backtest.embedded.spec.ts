import { setTimeout as sleep } from 'node:timers/promises';
import { withOwnStack } from './stack.fixture.js';

it('lets waits end during a long backtest, and gives it up when the process is told to stop', () =>
  withOwnStack(async (stack) => {
    const { api } = stack;
    const steps = [{ id: 'note', delay: '10 ms', log: 'x' }];
    const ticking = { name: 'tick', trigger: { schedule: { cron: '* * * * *' } }, steps };
    await api.publish('w', steps);
    const answer = api.call('POST', '/v1/backtests?since=50y', ticking);
    await sleep(100);
    await api.send({ type: 'w' });
    await api.untilEnded({ workflow: 'w' });
    expect(await stack.kill('SIGTERM')).toEqual([0]);
    expect(await answer).toMatchObject({ status: 503, body: { code: 'unavailable' } });
  }));
