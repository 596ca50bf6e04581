import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { behindBacklog } from '../backlog.fixture.js';
import { at, event, log, play, subject } from '../simulator/play.fixture.js';

const say = { id: 'say', log: '{{ events | map: "data" | map: "n" | join: "," }}' };
const numbered = (...minutes: number[]) => minutes.map((n) => event(n, 'go', { n }));

function digests(collect: object, timeline: object[], more = {}) {
  const { actions, requests, runs } = play({ collect, steps: [say], ...more }, timeline);
  return { said: actions.map((action, index) => `${requests[index]}${action.slice(action.indexOf('@'))}`), runs };
}

it.each([
  [
    'its timing, to which an event at that very instant is too late',
    { for: '10 minutes' },
    ['0,4,8@10', '10@20', '30@40'],
  ],
  ['a time of day', { until: '10:05' }, ['0,4@5', '8,10,30@1445']],
  ['quiet', { quiet: '5 minutes' }, ['0,4,8,10@15', '30@35']],
  ['max', { for: '1 hour', max: 2 }, ['0,4@4', '8,10@10', '30@90']],
  ['a max of one', { for: '1 hour', max: 1 }, ['0@0', '4@4', '8@8', '10@10', '30@30']],
])('closes by %s', (_, collect, said) => {
  expect(digests(collect, numbered(0, 4, 8, 10, 30)).said).toEqual(said);
});

it('closes before its events outgrow a request', () => {
  const timeline = [0, 1, 2, 3, 4].map((n) => event(n, 'go', { n, text: 'é'.repeat(122_000) }));
  const steps = [{ id: 'send', http: { url: 'https://api.example/', body: { events: '{{ events }}' } } }];
  const { actions, requests } = play({ collect: { for: '1 hour' }, steps }, timeline);
  expect([actions, requests.map(({ body }) => body.events.length)]).toEqual([
    ['send@4', 'send@64'],
    [4, 1],
  ]);
});

it('gives each event to the collection that was open when it was accepted', () => {
  const timeline = [{ at: at(-1), outage: '3 hours' }, ...numbered(0, 20, 70, 170, 190)];
  expect(digests({ for: '1 hour' }, timeline).said).toEqual(['0,20@179', '70@179', '170,190@230']);
});

it('makes the same collections in every order of processing', () => {
  const events = fc.array(fc.record({ gap: fc.nat(12), key: fc.nat(2), turn: fc.nat() }), { maxLength: 40 });
  fc.assert(
    fc.property(events, (list) => {
      const collect = { key: '{{ event.data.key }}', for: '30 minutes', quiet: '15 minutes', max: 4 };
      const [inOrder, shuffled] = [false, true].map((shuffles) => {
        const engine = behindBacklog([{ collect, steps: [say] }]);
        const accepted = list.map(({ gap, key, turn }, n) => {
          const trigger = engine.accept('go', { key, n }, `u${n}`, gap * 60_000);
          if (!shuffles) engine.catchUp();
          return { trigger, turn };
        });
        if (shuffles) for (const { trigger } of accepted.sort((a, b) => a.turn - b.turn)) engine.read(trigger);
        engine.pass(60);
        engine.catchUp();
        const left = [...engine.store.collections.keys(), ...engine.timers.keys()];
        expect(left.filter((name) => !name.startsWith('joined/'))).toEqual([]);
        return engine.said().sort();
      });
      expect(shuffled).toEqual(inOrder);
      expect(inOrder.flatMap((text) => text.split(','))).toHaveLength(list.length);
    }),
    { seed: 20270609, numRuns: 60 },
  );
});

it('takes no further event while it waits for a window that an outage made it miss', () => {
  const timeline = [...numbered(0), { at: at(5), outage: '1 hour' }, ...numbered(100)];
  const { said } = digests({ for: '10 minutes', window: { from: '10:00', to: '10:30' } }, timeline);
  expect(said.sort()).toEqual(['0@1440', '100@1440']);
});

it('holds back every step, and lets later count from the close', () => {
  const steps = [log('a'), log('b', { needs: [] }), { id: 'l', later: '5 minutes', steps: [log('c')] }];
  const workflow = { collect: { for: '10 minutes' }, steps };
  expect(play(workflow).actions).toEqual(['a@10', 'b@10', 'c@15']);
  const cancelled = play(workflow, [event(0), { at: at(1), cancel: { workflow: 'w' } }, event(2)]);
  expect([cancelled.actions, cancelled.runs[0].b]).toEqual([['a@12', 'b@12', 'c@17'], 'cancelled cancelled']);
});

it.each([
  ['Run now closes it', { runNow: { workflow: 'w' } }, ['0@1', '2,4@9']],
  ['a reschedule fixes its instant', { reschedule: { workflow: 'w', until: at(50) } }, ['0,2,4@50']],
  ['a deleted subject takes it along', { delete: { subject: 'u1' } }, ['2,4@9']],
])('%s', (_, happening, said) => {
  const timeline = [...numbered(0), { at: at(1), ...happening }, ...numbered(2, 4)];
  expect(digests({ for: '1 hour', quiet: '5 minutes' }, timeline).said).toEqual(said);
});

it('is cancelled by an event, also in a backlog, and the next event opens another', () => {
  const timeline = [...numbered(0, 1), event(2, 'read'), ...numbered(3)];
  const cancelOn = [{ event: 'read', match: 'subject' }];
  for (const outage of [[], [{ at: at(-1), outage: '6 minutes' }]])
    expect(digests({ for: '10 minutes' }, [...outage, ...timeline], { cancelOn }).said).toEqual(['3@13']);
});

it('follows the subject, and still closes when it is quiet', () => {
  const timeline = [subject(-1, { at: at(5) }), ...numbered(0), subject(1, { at: at(60) }), ...numbered(10)];
  expect(digests({ until: '{{ subject.at }}', quiet: '20 minutes' }, timeline).said).toEqual(['0,10@30']);
});

it('fails a run, and so shows it, when the key or the timing cannot be read', () => {
  expect(digests({ key: '{{ event.data.k }}', for: '1 hour' }, [event(0)]).runs[0].run).toBe(
    'completed_with_errors missing_value',
  );
  const { runs } = digests({ until: '{{ event.data.n }} x' }, numbered(0, 1));
  expect(runs.map((run) => [run._collect, run.say])).toEqual(Array(2).fill(['failed unreadable', 'skipped not_run']));
});

it('goes on collecting across a move, and starts no collection in a run that had none', () => {
  const publish = (more: object) => ({ at: at(1), publish: { name: 'w', trigger: { event: 'go' }, ...more } });
  const migrate = { at: at(2), migrate: { workflow: 'w', retime: true } };
  const longer = publish({ collect: { for: '20 minutes' }, steps: [{ ...say, needs: [] }] });
  expect(digests({ for: '10 minutes' }, [...numbered(0), longer, migrate, ...numbered(15)]).said).toEqual(['0,15@20']);
  const steps = [{ ...say, delay: '5 minutes' }];
  const played = play({ steps: [{ ...steps[0], log: 'old' }] }, [
    ...numbered(0),
    publish({ collect: { max: 5 }, steps }),
    migrate,
  ]);
  expect([played.actions, played.requests]).toEqual([['say@5'], ['0']]);
});
