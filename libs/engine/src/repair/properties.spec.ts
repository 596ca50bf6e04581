import { expect, it } from '@jest/globals';
import { checkWorkflow } from '@morrow/workflow';
import fc from 'fast-check';
import { randomWorkflow, type Dice } from '../random-workflow.fixture.js';
import { History } from '../simulator/history.js';
import { at, event, play, subject } from '../simulator/play.fixture.js';
import { play as playIn } from '../simulator/timeline.js';
import { VirtualCatalog } from '../simulator/virtual-catalog.js';
import { VirtualExecutor } from '../simulator/virtual-executor.js';
import { World } from '../simulator/world.js';

function forAll(numRuns: number, check: (roll: Dice) => void) {
  const numbers = fc.noShrink(fc.noBias(fc.infiniteStream(fc.nat(), { history: false })));
  fc.assert(
    fc.property(numbers, (stream) => check((bound) => stream.next().value % bound)),
    { seed: 20270608, numRuns },
  );
}

const range = (count) => [...Array(count).keys()];
const listsOf = (steps) => [steps, ...steps.flatMap((step) => (step.steps ? listsOf(step.steps) : []))];
const answers = (roll: Dice) =>
  Object.fromEntries(range(60).map((n) => [`s${n}`, range(3).map(() => [200, 200, 500, 400][roll(4)])]));

it('changes nothing by a move to an identical document', () => {
  let moves = 0;
  forAll(200, (roll) => {
    const { document } = randomWorkflow(roll);
    const timeline = range(8).map((n) =>
      roll(4) === 0
        ? subject(roll(90), { on: n % 2 === 0, due: at(roll(150)) })
        : event(roll(60), ['go', 'go', 'go', 'reply', 'undo'][roll(5)]),
    );
    timeline.push(subject(-1, { on: true, due: at(60) }), {
      at: at(roll(60)),
      publish: { ...document, description: 'The same' },
    });
    const migrates = range(3).map(() => ({ at: at(40 + roll(40)), migrate: { workflow: 'w', retime: roll(2) === 0 } }));
    const scenario = { responses: answers(roll) };
    const [still, moved] = [timeline, [...timeline, ...migrates]].map(
      (entries) => play(document, entries, scenario).simulation,
    );
    const withoutMove = ({ runs }) =>
      runs.map((run) => ({ ...run, version: 0, notes: run.notes.filter(({ code }) => code !== 'migrated') }));
    moves += moved.runs.filter(({ notes }) => notes.some(({ code }) => code === 'migrated')).length;
    expect([moved.actions, withoutMove(moved)]).toEqual([still.actions, withoutMove(still)]);
  });
  expect(moves).toBeGreaterThan(60);
});

/** Without what may rightly keep an action from running, and with attempts that stay in flight. */
function certain(roll: Dice) {
  const { steps } = randomWorkflow(roll).document;
  for (const step of listsOf(steps).flat()) {
    for (const key of ['if', 'notAfter', 'cap']) delete step[key];
    if (step.stop) Object.assign(step, { stop: undefined, log: 'text' });
    if (step.loop) step.loop = '[1, 2]';
    if (step.http && roll(2) === 0) step.throttle = { key: 'slow', limit: 1, per: '7 minutes' };
  }
  return JSON.parse(JSON.stringify({ name: 'w', trigger: { event: 'go' }, steps }));
}

/** Adds, removes, reorders, renames, nests and changes steps, for as long as the document stays valid. */
function changed(roll: Dice, document, fresh: () => string) {
  for (let left = 1 + roll(4); left > 0; left--) {
    const copy = structuredClone(document);
    const lists = listsOf(copy.steps);
    const [list, other] = [lists[roll(lists.length)], lists[roll(lists.length)]];
    const index = roll(list.length);
    const http = { url: 'https://other.example/' };
    [
      () => list.splice(roll(list.length + 1), 0, { id: fresh(), http, ...(roll(3) === 0 && { delay: '20 minutes' }) }),
      () => list.splice(index, 1),
      () => other.splice(roll(other.length), 0, ...list.splice(index, 1)),
      () => (list[index].id = fresh()),
      () => (list[index] = { id: fresh(), steps: [list[index]], ...(roll(3) === 0 && { loop: '[1, 2]' }) }),
      () => (list[index] = { id: list[index].id, http }),
    ][roll(6)]();
    if (checkWorkflow(JSON.parse(JSON.stringify(copy)), {}).ok) document = JSON.parse(JSON.stringify(copy));
  }
  return document;
}

const keysIn = (steps, indexes = ['']) =>
  steps.flatMap(({ id, steps: inner, loop, repeat }) =>
    inner
      ? keysIn(inner, (loop ?? repeat) ? indexes.flatMap((each) => [`${each}.0`, `${each}.1`]) : indexes)
      : indexes.map((each) => id + each),
  );

it('runs no action twice, loses none and shares no webhook-id, across moves and resumes', () => {
  const seen = { migrated: 0, resumed: 0 };
  forAll(200, (roll) => {
    let made = 0;
    const documents = [certain(roll)];
    while (documents.length < 3) documents.push(changed(roll, documents.at(-1), () => `n${made++}`));
    const minute = (minutes) => Date.parse(at(minutes));
    const happenings = [
      ...documents.map((document, n) => ({
        at: minute(n ? 10 + n : -1),
        document: checkWorkflow({ ...document, description: `${n}` }, {}).document,
      })),
      { at: minute(-1), subject: { id: 'u', attributes: { due: at(40) } } },
      ...range(3).map(() => ({ at: minute(roll(10)), event: { type: 'go', subject: 'u' } })),
      ...range(4).map(() => ({
        at: minute(13 + roll(90)),
        migrate: { workflow: 'w', to: 1 + roll(3), retime: roll(2) === 0 },
      })),
      ...range(2).map(() => ({ at: minute(13 + roll(90)), resume: { workflow: 'w', to: 1 + roll(3) } })),
      ...range(40).map((day) => ({ at: minute(600 * (day + 1)), resume: { workflow: 'w' } })),
    ].sort((a, b) => a.at - b.at);
    const [history, done, owners] = [new History(), new Set<string>(), new Map<string, string>()];
    const log = {
      repairs: history.repairs,
      write(entries) {
        history.write(entries);
        for (const { run, attempts } of entries) {
          for (const { step, number, action, outcome } of attempts) {
            const key = `${run.id} ${step}`;
            expect([
              key,
              done.has(key),
              done.has(`${key}#${number}`),
              owners.get(action.id) ?? key,
              owners.get(key) ?? action.id,
            ]).toEqual([key, false, false, key, action.id]);
            owners.set(action.id, key).set(key, action.id);
            done.add((outcome.status ?? 200) === 200 ? key : `${key}#${number}`);
          }
        }
      },
    };
    const script = Object.fromEntries(
      Object.entries(answers(roll)).map(([id, list]) => [id, list.map((status) => ({ status }))]),
    );
    const world = new World(minute(-2), new VirtualCatalog({}, {}), new VirtualExecutor(script), log);
    Array.from(playIn(world, happenings, minute(28 * 24 * 60)));

    expect([...world.store.runs.keys(), ...world.agenda.armed.keys()]).toEqual([]);
    const actionsOf = ({ steps }) =>
      listsOf(steps)
        .flat()
        .filter((step) => step.http ?? step.log ?? step.set)
        .map(({ id }) => id);
    const owed = documents.map(actionsOf).reduce((all, ids) => all.filter((id) => ids.includes(id)));
    for (const { id, version, notes, status, steps } of history.result().runs) {
      for (const code of Object.keys(seen)) seen[code] += Number(notes.some((note) => note.code === code));
      // No resume reaches a failed step that a move has removed.
      const ids = listsOf(documents[version - 1].steps).flatMap((list) => list.map((step) => step.id));
      if (
        status !== 'completed' &&
        steps.some((step) => /^(failed|.*errors)$/.test(step.status) && !ids.includes(step.id))
      )
        continue;
      // Nor does it go back to a round after which the repeat went on.
      const repeated = listsOf(documents.flatMap((each) => each.steps))
        .flat()
        .filter((step) => step.repeat);
      const inRounds = repeated.flatMap((step) => listsOf(step.steps).flat()).map((step) => step.id);
      if (steps.some((step) => step.status === 'failed' && inRounds.includes(step.id))) continue;
      const lost = keysIn(documents[version - 1].steps).filter(
        (key) => owed.includes(key.split('.')[0]) && !done.has(`${id} ${key}`),
      );
      expect({ status, lost }).toEqual({ status: 'completed', lost: [] });
    }
  });
  expect(Math.min(seen.migrated, seen.resumed)).toBeGreaterThan(50);
});
