import { expect, it } from '@jest/globals';
import { behindBacklog } from '../../backlog.fixture.js';
import { event, hook, log, pause, play } from '../../simulator/play.fixture.js';

const any = [
  { event: 'yes', match: 'data.id' },
  { event: 'no', match: 'subject', if: 'incoming.data.sure' },
];
const say = { id: 'say', log: "{{ steps.w.output.event.type | default: 'none' }}" };

it('ends on the first of several events, whichever is processed first and whenever it begins to listen', () => {
  for (const first of [[], [pause('p', 5)]]) {
    const engine = behindBacklog([{ steps: [...first, { id: 'w', waitFor: { any } }, say] }]);
    engine.overtake('go', { id: 1 });
    engine.accept('no', { sure: false });
    engine.accept('no', { sure: true });
    engine.overtake('yes', { id: 1 }, 'desk');
    engine.pass(5);
    engine.catchUp();
    expect([engine.said(), [...engine.store.collections.keys()].filter((name) => !name.startsWith('heard'))]).toEqual([
      ['no'],
      [],
    ]);
  }
});

it('listens for the others when one has nothing to match', () => {
  const played = play({ steps: [{ id: 'w', waitFor: { any } }, say] }, [event(0), event(3, 'no', { sure: true })]);
  expect([played.actions, played.runs[0].w]).toEqual([['say@3'], 'completed nothing_to_match event_arrived']);
});

it.each([
  ['w', {}, 'say@25'],
  ['mail', {}, 'say@20'],
  ['mail', { if: 'false' }, 'say@10'],
])('counts only events since the step %s began %j', (since, more, action) => {
  const steps = [
    log('mail', { delay: '10 minutes', ...more }),
    pause('p', 10),
    { id: 'w', waitFor: { event: 'seen', match: 'subject', since } },
    say,
  ];
  const timeline = [
    event(0),
    event(5, 'seen'),
    ...(since === 'w' ? [event(15, 'seen'), event(25, 'seen')] : [event(10, 'seen')]),
  ];
  expect(play({ steps }, timeline).actions.at(-1)).toBe(action);
});

it('counts nothing while that step has yet to begin', () => {
  const later = { id: 'l', later: '10 minutes', steps: [log('mail')] };
  const steps = [later, { id: 'w', waitFor: { event: 'seen', match: 'subject', since: 'mail' } }, say];
  expect(play({ steps }, [event(0), event(5, 'seen'), event(12, 'seen')]).actions).toEqual(['mail@10', 'say@12']);
});

it('retries the statuses that a policy names, besides the usual', () => {
  const steps = [hook('a', { retry: { on: [404, 202], backoff: '1 minute', factor: 1, jitter: false } })];
  const played = play({ steps }, undefined, { responses: { a: [404, 500, 202, 403] } });
  expect([played.actions, played.runs[0].a]).toEqual([['a@0', 'a@1', 'a@2', 'a@3'], 'failed rejected']);
});
