import { addDuration, readDuration, type TimeSettings } from '@morrow/time';
import { checkWorkflow, schemaProblems, type Problem, type WorkflowDocument } from '@morrow/workflow';
import { readPauseEnd } from '../pause-request.js';
import { UnacceptableInput } from '../start/triggers.js';
import { differencesFrom } from './expectation.js';
import { History, type Simulation } from './history.js';
import { scenarioSchema, type Scenario } from './scenario.schema.js';
import { play, type Happening } from './timeline.js';
import { VirtualCatalog } from './virtual-catalog.js';
import { VirtualExecutor } from './virtual-executor.js';
import { World } from './world.js';

export type Simulated = { ok: true; simulation: Simulation } | { ok: false; errors: Problem[] };

function* readHappenings(scenario: Scenario, settings: TimeSettings, errors: Problem[]): Generator<void, Happening[]> {
  const check = (value: unknown, path: string): WorkflowDocument | undefined => {
    const checked = checkWorkflow(value, { settings });
    if (checked.ok) return checked.document;
    errors.push(...checked.errors.map((error) => ({ ...error, path: error.path ? `${path}.${error.path}` : path })));
    return undefined;
  };
  const happenings: Happening[] = [];
  for (const [index, workflow] of scenario.workflows.entries()) {
    happenings.push({ at: scenario.start, document: check(workflow, `workflows[${index}]`) });
    yield;
  }
  for (const [index, entry] of scenario.timeline.entries()) {
    const outage = entry.outage === undefined ? undefined : readDuration(entry.outage);
    if (outage && !outage.ok)
      errors.push({ path: `timeline[${index}].outage`, code: outage.code, message: outage.message });
    const until = entry.pause?.until;
    const end = until === undefined ? undefined : readPauseEnd(until, entry.at, settings);
    if (end && !end.ok) errors.push({ path: `timeline[${index}].pause.until`, code: end.code, message: end.message });
    happenings.push({
      ...entry,
      pauseEndsAt: end?.ok ? end.value : undefined,
      document: entry.publish === undefined ? undefined : check(entry.publish, `timeline[${index}].publish`),
      outageEndsAt: outage?.ok ? addDuration(entry.at, outage.duration, settings) : undefined,
    });
    yield;
  }
  return happenings.sort((a, b) => a.at - b.at);
}

/** Plays a scenario in small slices of work, so that a server can answer others in between. */
export function* simulateInSlices(value: unknown): Generator<void, Simulated> {
  const parsed = scenarioSchema.safeParse(value);
  if (!parsed.success) return { ok: false, errors: schemaProblems(parsed.error, scenarioSchema, value) };
  const scenario = parsed.data;
  const { vars = {}, ...settings } = scenario.workspace ?? {};
  const errors: Problem[] = [];
  const happenings = yield* readHappenings(scenario, settings, errors);
  if (errors.length > 0) return { ok: false, errors };

  const catalog = new VirtualCatalog(settings, vars);
  const history = new History();
  const world = new World(scenario.start, catalog, new VirtualExecutor(scenario.responses), history);
  if (scenario.jitter) world.environment.jitterShare = scenario.jitter === 'most' ? 1 : 0;
  try {
    yield* play(world, happenings, scenario.end);
  } catch (error) {
    if (!(error instanceof UnacceptableInput)) throw error;
    return { ok: false, errors: [{ path: '', code: 'too_large', message: error.message }] };
  }
  const simulation = history.result();
  if (scenario.expect) simulation.differences = yield* differencesFrom(simulation, scenario.expect);
  return { ok: true, simulation };
}

export function simulate(value: unknown): Simulated {
  const slices = simulateInSlices(value);
  for (;;) {
    const slice = slices.next();
    if (slice.done) return slice.value;
  }
}
