import { LIMITS } from '@morrow/contracts';
import { StepFailure } from './failure.js';

const WORK_UNITS = 2_000_000;
const UNITS_BETWEEN_CPU_READINGS = 500;
const CPU_MICROSECONDS = 1_000_000;
const CHARACTERS_PER_UNIT = 16;

/** Unlike other failures, this one is never absorbed by `||` or `exists`. */
export class Exhausted extends StepFailure {
  constructor() {
    super('too_costly', 'It takes too much work to evaluate. Use fewer nested loops or smaller lists.');
  }
}

// Evaluation is synchronous, so one budget serves the process.
let spent = 0;
let printed = 0;
let nextReading = 0;
let cpuAtFirstReading: number | undefined;

export function resetBudget(): void {
  spent = 0;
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
  if (spent > WORK_UNITS) throw new Exhausted();
  const cpu = process.cpuUsage().user;
  cpuAtFirstReading ??= cpu;
  if (cpu - cpuAtFirstReading > CPU_MICROSECONDS) throw new Exhausted();
  nextReading = spent + UNITS_BETWEEN_CPU_READINGS;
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
