import { workDone } from '@morrow/workflow';
import { at, event, log, play, subject } from './simulator/play.fixture.js';
import { simulateInSlices } from './simulator/simulate.js';

/** Some 600,000 units, in little time: a range is paid for by its length. */
const COSTLY = '{% assign r = (1..event.data.n) %}{{ r.size }}';
const data = { n: 2_400_000, text: 'x'.repeat(100_000), list: [...Array(100).keys()] };
const COSTLY_IF = 'event.data.list.all(i, !event.data.text.contains("y"))';
const many = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index));

/** The most work between two moments at which a server could do something else. */
function longestSlice(workflow: object, timeline: object[]) {
  const workflows = [{ name: 'w', trigger: { event: 'go' }, ...workflow }];
  const slices = simulateInSlices({ start: at(-60), end: at(600), workflows, timeline });
  for (let longest = 0; ;) {
    const before = workDone();
    const { done, value } = slices.next();
    longest = Math.max(longest, workDone() - before);
    if (done) return { longest, runs: value.simulation.runs };
  }
}

const steps = many(8, (index) => ({ id: `s${index}`, log: COSTLY }));
const subjects = many(8, (index) => subject(-1, {}, `u${index}`));
const listening = {
  cancelOn: [{ event: 'stop', match: 'subject', if: COSTLY_IF }],
  steps: [log('a', { delay: '1 day' })],
};

it.each([
  ['steps in a row', { steps }, [event(0, 'go', data)], ['completed']],
  [
    'steps side by side',
    { steps: steps.map((step) => ({ ...step, needs: [] })) },
    [event(0, 'go', data)],
    ['completed'],
  ],
  ['steps in a block', { steps: [{ id: 'b', later: '1 minute', steps }] }, [event(0, 'go', data)], ['completed']],
  ['a loop', { steps: [{ id: 'l', loop: '[1, 2, 3]', steps: steps.slice(5) }] }, [event(0, 'go', data)], ['completed']],
  [
    'forEach',
    { forEach: COSTLY_IF, steps: [log('a')] },
    [...subjects, event(0, 'go', data)],
    many(8, () => 'completed'),
  ],
  ['listeners', listening, [...many(8, () => event(0, 'go', data)), event(1, 'stop')], many(8, () => 'cancelled')],
])('does costly work a slice at a time, and all of it: %s', (_, workflow, timeline, statuses) => {
  const { longest, runs } = longestSlice(workflow, timeline);
  expect(runs.map(({ status }) => status)).toEqual(statuses);
  expect(longest).toBeGreaterThan(500_000);
  expect(longest).toBeLessThan(2_000_000);
});

it('keeps the order and the times of steps across a pause', () => {
  const { actions } = play({ steps: [...steps, log('end', { delay: '5 minutes' })] }, [event(0, 'go', data)]);
  expect(actions).toEqual([...steps.map(({ id }) => `${id}@0`), 'end@5']);
});

it("gives each of an event's workflows a whole budget, however costly the others are", () => {
  const hostile = { id: 'a', log: '{% for i in (1..event.data.n) %}{% endfor %}' };
  const workflows = [
    ...many(6, (index) => ({ name: `a${index}`, trigger: { event: 'go' }, steps: [hostile] })),
    { name: 'plain', trigger: { event: 'go' }, steps: [{ id: 'p', log: '{{ event.data.n }}' }] },
  ];
  const { requests, simulation } = play({}, [event(0, 'go', { n: 1e9 })], { workflows });
  expect(requests).toEqual(['1000000000']);
  const messages = simulation.runs.flatMap((run) => run.steps[0].notes.map(({ message }) => message));
  expect(messages.map((message) => message.includes('for the same event'))).toEqual(many(6, () => false));
});
