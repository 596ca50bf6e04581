export { Effort } from './effort.js';
export { type Answer, decide, type Input, type InputKind } from './decide.js';
export { type Environment, NO_ENVIRONMENT } from './decision.js';
export * from './redirect.js';
export { readByReplay } from './replay/replay.workflow.js';
export type { Replay } from './replay/start-replay.js';
export * from './retry-after.js';
export type { Operated, Operation } from './run/operations.js';
export { type Simulation, simulationSchema } from './simulator/history.js';
export { scenarioSchema } from './simulator/scenario.schema.js';
export * from './simulator/simulate.js';
export { type CallAnswer, LATER_WORKFLOW } from './start/calls.js';
export { interestIn, route } from './start/route.js';
export { liveSchedules } from './start/schedules.js';
export { addressOf, type Alarm, BEFORE_ALL, HELD_SLOT, heldId } from './state/alarm.js';
export * from './state/draft.js';
export { LIKE_SPILLED, likeZoneRules, runFromText } from './state/run-text.js';
export {
  CLEARINGS,
  EVENTS,
  type Line,
  LINES,
  placesOf,
  SCHEDULES,
  type ScheduleState,
  type StepAddress,
  SUBJECTS,
  framesOf,
} from './state/shelves.js';
export { frameKeysOf } from './run/turn.js';
export type { Entry, Origin, Source } from './state/source.js';
export * from './state/tally.js';
export * from './stored-story.js';
export type { SubjectChange } from './subjects.js';
export * from './throttle.js';
export * from './workspace.js';
