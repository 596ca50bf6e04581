import { expect, it } from '@jest/globals';
import { event, hook, log, pause, play } from './play.fixture.js';

it('gives a response that is not in a list to every attempt', () => {
  const steps = [hook('find'), log('say', { if: 'steps.find.output.body.id == 7' })];
  const { actions } = play({ steps }, [event(0), event(1)], { responses: { find: { body: { id: 7 } } } });
  expect(actions).toEqual(['find@0', 'say@0', 'find@1', 'say@1']);
});

it.each([
  ['least', 'end@20'],
  ['most', 'end@110'],
])('gives every wait the %s jitter', (jitter, action) => {
  const steps = [pause('a', 10, { jitter: '1 hour' }), pause('b', 10, { jitter: '30 minutes' }), log('end')];
  expect(play({ steps }, [event(0)], { jitter }).actions).toEqual([action]);
});
