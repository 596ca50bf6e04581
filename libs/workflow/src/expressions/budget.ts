import { LIMITS } from '@morrow/contracts';
import { StepFailure } from '../document/failure.js';

const WORK_UNITS = 2_000_000;
/** For all the evaluations that one input sets off. Past it, each further one gets only what a plain template needs. */
const SHARED_UNITS = 4 * WORK_UNITS;
const PLAIN_UNITS = 2000;
const UNITS_BETWEEN_CPU_READINGS = 500;
const CPU_MICROSECONDS = 1_000_000;
const CHARACTERS_PER_UNIT = 16;

/** Unlike other failures, this one is never absorbed by `||` or `exists`. */
export class Exhausted extends StepFailure {
  constructor() {
    const cause = allowed === WORK_UNITS ? '' : ', with all else that was evaluated for the same event';
    super('too_costly', `It takes too much work to evaluate${cause}. Use fewer nested loops or smaller lists.`);
  }
}

// Evaluation is synchronous, so one budget serves the process.
let spent = 0;
let spentBefore = 0;
let allowed = WORK_UNITS;
let sharedUntil = Infinity;
let printed = 0;
let nextReading = 0;
let cpuAtFirstReading: number | undefined;

/** The units spent by this process so far. The difference of two readings is the cost of what lay between them. */
export const workDone = (): number => spentBefore + Math.ceil(spent);

/** Counts text that is stored and sent, even if it took no work to make. */
export function countSent(length: number): void {
  spentBefore += length >> 3;
}

/** Puts the evaluations that `work` makes under one budget. One inside another takes nothing from the outer. */
export function sharingBudget<T>(work: () => T): T {
  const left = sharedUntil - workDone();
  sharedUntil = workDone() + SHARED_UNITS;
  try {
    return work();
  } finally {
    sharedUntil = workDone() + left;
  }
}

/** Compiling is exempt from the shared budget, since its result is kept for other inputs. */
export function resetBudget(purpose: 'compile' | 'evaluate'): void {
  spentBefore += Math.ceil(spent);
  spent = 0;
  allowed = purpose === 'evaluate' && spentBefore > sharedUntil ? PLAIN_UNITS : WORK_UNITS;
  printed = 0;
  nextReading = UNITS_BETWEEN_CPU_READINGS;
  cpuAtFirstReading = undefined;
}

/**
 * Work is counted, not timed, so that a busy machine gives the same answer as an idle one. Processor time is only a
 * backstop, for work inside libraries that the count underrates.
 */
export function spend(units: number): void {
  spent += units;
  if (spent < nextReading) return;
  if (spent > allowed) throw exhausted();
  const cpu = process.cpuUsage().user;
  cpuAtFirstReading ??= cpu;
  if (cpu - cpuAtFirstReading > CPU_MICROSECONDS) throw exhausted();
  nextReading = spent + UNITS_BETWEEN_CPU_READINGS;
}

/** Counted as exactly what was allowed: a range is paid for before it is built, and the backstop finds unpaid work. */
function exhausted(): Exhausted {
  spent = allowed + 1;
  nextReading = 0;
  return new Exhausted();
}

export const spendOnText = (length: number): void => spend(1 + length / CHARACTERS_PER_UNIT);

/** Pays for a value in full, since a list that holds itself twice over is small in memory and huge in print. */
export function spendOn(value: unknown): void {
  if (typeof value === 'string') return spendOnText(value.length);
  spend(typeof value === 'bigint' ? value.toString(16).length : 1);
  if (typeof value === 'object' && value !== null) for (const member of Object.values(value)) spendOn(member);
}

export const tooLarge = (): StepFailure =>
  new StepFailure('too_large', 'The rendered request is larger than the limit of 1 MiB.');

/** Stops runaway output early. The exact limit, in bytes, is applied to the finished request. */
export function countPrinted(text: string): string {
  printed += text.length;
  if (printed > 2 * LIMITS.renderedBytes) throw tooLarge();
  return text;
}
