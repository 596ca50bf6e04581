export { Effort } from './effort.js';
export { type Answer, decide, type Input, type InputKind, mustHearAll } from './decide.js';
export { type Environment, NO_ENVIRONMENT } from './decision.js';
export * from './attempts/objection.js';
export * from './redirect.js';
export { readByReplay } from './run/definitions/replay.workflow.js';
export type { ReplayEnd } from './repair/reopen.js';
export type { Replay } from './repair/replay.js';
export type { EndedRun } from './repair/resume.js';
export { cancelIn } from './repair/take-up.js';
export * from './attempts/retry-after.js';
export { stillToSend } from './run/actions/results.js';
export { queueLine } from './run/lines/lines.js';
export { EFFECTS, type Operated, type Operation } from './run/waits/operations.js';
export * from './simulator/backtest/index.js';
export { type Simulation, simulationSchema } from './simulator/history.js';
export { answerOf, responseSchema } from './simulator/responses.js';
export { scenarioSchema } from './simulator/scenario.schema.js';
export * from './simulator/simulate.js';
export { type CallAnswer, LATER_WORKFLOW } from './start/calls.js';
export { interestIn, reachesRuns, route, typesOf, whyUnrouted } from './start/route.js';
export { liveSchedules, scheduleBrokenBy } from './start/schedules.js';
export { addressOf, type ArmedTimer, BEFORE_ALL, HELD_SLOT, heldId } from './state/timer.js';
export * from './state/change-set.js';
export { LIKE_SPILLED, likeZoneRules, runFromText, VERSION_IN_TEXT } from './state/run-text.js';
export {
  ARRIVALS,
  CLEARINGS,
  EVENTS,
  type Line,
  LINES,
  entriesOfLine,
  RUN_COLLECTIONS,
  SCHEDULES,
  type ScheduleState,
  type StepAddress,
  SUBJECTS,
  framesOf,
  JOBS,
  joinedOf,
} from './state/collections.js';
export { frameKeysOf } from './run/run-edit.js';
export type { Entry, RunStart, Source } from './state/source.js';
export * from './state/tally.js';
export * from './run/story/stored-story.js';
export type { SubjectChange } from './subjects.js';
export * from './attempts/throttle.js';
export * from './workspace.js';
export * from './pause-request.js';
export { dueAtOf } from './run/pauses/holding.js';
export { lineageOf } from './run/definitions/replay.workflow.js';
