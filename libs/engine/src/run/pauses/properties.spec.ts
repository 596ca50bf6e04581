import { expect, it } from '@jest/globals';
import { checkWorkflow } from '@morrow/workflow';
import fc from 'fast-check';
import { decide, type Input } from '../../decide.js';
import { randomWorkflow, type Dice } from '../../random-workflow.fixture.js';
import { History } from '../../simulator/history.js';
import { play } from '../../simulator/timeline.js';
import { VirtualCatalog } from '../../simulator/virtual-catalog.js';
import { VirtualExecutor } from '../../simulator/virtual-executor.js';
import { World } from '../../simulator/world.js';
import { lineageOf } from '../definitions/replay.workflow.js';

const START = Date.parse('2027-06-07T10:00:00Z');
const MINUTE = 60_000;

/** Its executor's answers come again, right after the attempt has been sent anew. */
class EchoingWorld extends World {
  readonly withheld: Input<'result'>[] = [];

  protected override workOut(input: Input) {
    const environment = { ...this.environment, batch: `batch-${this.environment.sequence()}` };
    const changeSet = super.workOut(input, environment);
    const resent = this.withheld.filter(({ result }) => changeSet.attempts.some(({ run }) => run === result.run));
    const { length } = changeSet.attempts;
    for (const stale of resent) {
      const before = changeSet.run(stale.workspace, stale.result.run);
      decide(changeSet, this.catalog.workspace, stale, this.now, environment);
      expect([changeSet.attempts.length, changeSet.run(stale.workspace, stale.result.run)]).toEqual([length, before]);
    }
    if (input.kind === 'result' && 'pause' in input.result.outcome) this.withheld.push(input);
    return changeSet;
  }
}

function playPaused(roll: Dice) {
  const checked = checkWorkflow(randomWorkflow(roll).document, {});
  if (!checked.ok) throw new Error(JSON.stringify(checked.errors));
  const catalog = new VirtualCatalog({}, {});
  catalog.publish(checked.document, START);
  const { allSteps, stepsById } = catalog.version('w', 1);
  const some = () => START + roll(150 * MINUTE);
  const happenings = [];
  for (let n = 0; n < 12; n++) {
    const [at, type] = [some(), ['go', 'go', 'go', 'undo', 'reply', 'morrow.subject.updated'][roll(6)]];
    const data = { on: roll(3) > 0, due: new Date(at + roll(60 * MINUTE)).toISOString() };
    happenings.push({ at, event: { type, subject: `u${roll(2)}`, data } });
    if (roll(8) === 0)
      happenings.push({ at: some(), [roll(2) ? 'cancel' : 'runNow']: { workflow: 'w', subject: 'u0' } });
  }
  const pauses = Array.from({ length: 1 + roll(3) }, () => {
    const [at, step] = [some(), allSteps[roll(allSteps.length)].id];
    const scope = [{}, { workflow: 'w' }, { workflow: 'w', step }, { endpoint: 'api.example' }][roll(4)];
    return {
      at,
      pauseEndsAt: at + 1 + roll(90 * MINUTE),
      pause: { ...scope, perSecond: [undefined, 0.01, 3][roll(3)] },
    };
  });
  const answers = () => Array.from({ length: 20 }, () => ({ status: [200, 200, 500][roll(3)] }));
  const history = new History();
  const executor = new VirtualExecutor(Object.fromEntries(allSteps.map(({ id }) => [id, answers()])));
  const world = new EchoingWorld(START, catalog, executor, history);
  Array.from(
    play(
      world,
      [...happenings, ...pauses].sort((a, b) => a.at - b.at),
      START + 100_000 * MINUTE,
    ),
  );
  const { actions, runs } = history.result();
  const unheld = actions.filter(({ at, step: id }) => {
    const [step, when] = [stepsById.get(id), Date.parse(at)];
    return pauses.some(
      ({ at: from, pauseEndsAt: to, pause }) =>
        when > from &&
        when < to &&
        (!pause.endpoint || step.kind === 'http') &&
        (!pause.step || lineageOf(step).some((around) => around.id === pause.step)),
    );
  });
  const held = runs.flatMap(({ steps }) => steps).filter(({ notes }) => notes.some(({ code }) => code === 'paused'));
  return { world, unheld, held: held.length };
}

it("holds an action whose throttle's permit was on its way when the pause began", () => {
  const steps = [{ id: 'a', log: 'x', throttle: { limit: 5, per: '1 minute' } }];
  const catalog = new VirtualCatalog({}, {});
  catalog.publish(checkWorkflow({ name: 'w', trigger: { event: 'go' }, steps }, {}).document, START);
  class OvertakenWorld extends World {
    protected override workOut(input: Input) {
      if (input.kind === 'result' && !catalog.workspace.pauses)
        catalog.putPause({ id: 'p', createdAt: START, endsAt: START + MINUTE, perSecond: 1 });
      return super.workOut(input);
    }
  }
  const history = new History();
  const world = new OvertakenWorld(START, catalog, new VirtualExecutor(), history);
  Array.from(play(world, [{ at: START, event: { type: 'go' } }], START + 10 * MINUTE));
  expect(history.result().actions).toMatchObject([{ at: '2027-06-07T10:01:00Z', attempt: 1 }]);
});

it('begins no action in a pause, ends every run afterwards, and ignores an answer to an earlier sending', () => {
  let [held, withheld] = [0, 0];
  fc.assert(
    fc.property(fc.noShrink(fc.noBias(fc.infiniteStream(fc.nat(), { history: false }))), (numbers) => {
      const { world, ...played } = playPaused((bound) => numbers.next().value % bound);
      held += played.held;
      withheld += world.withheld.length;
      const { runs, collections } = world.store;
      const places = [...collections.keys()].filter((name) => /^(places|followers|listeners)\//.test(name));
      expect([played.unheld, [...runs.keys()], [...world.agenda.armed.keys()], places]).toEqual([[], [], [], []]);
    }),
    { seed: 20270607, numRuns: 300 },
  );
  expect(Math.min(held, withheld)).toBeGreaterThan(100);
});
