import { addDuration, describeDuration, resolveTiming, type Instant } from '@morrow/time';
import type { CompiledTiming, Step, Workflow } from '../compiled.js';
import { SAMPLE_STARTS } from '../compiling/timing.rules.js';
import type { Scope } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';

interface Passage {
  /** When the steps after it may go on. */
  endsAt: Instant;
  /** Whether it completes in every run in which nothing fails. */
  certain: boolean;
}

/** The soonest that a run can end if nothing fails. Whatever a condition, a token or an event may avoid takes no time. */
class QuickestRun {
  private lastEnd: Instant;
  private firstStop = Infinity;

  constructor(private readonly start: Instant) {
    this.lastEnd = start;
  }

  end(steps: readonly Step[]): Instant {
    this.list(steps, this.start, true);
    return Math.min(this.lastEnd, this.firstStop);
  }

  private list(steps: readonly Step[], ready: Instant, certain: boolean): Instant {
    const passages = new Map<Step, Passage>();
    const passage = (step: Step): Passage => {
      const found = passages.get(step) ?? this.step(step, entry(step));
      passages.set(step, found);
      return found;
    };
    const entry = (step: Step): Passage => {
      const index = steps.indexOf(step);
      if (!step.needs) {
        const earlier = steps.slice(0, index);
        // A bare delay that may be skipped takes the rest of its list with it.
        const held = earlier.every((other) => other.kind !== 'delay' || passage(other).certain);
        return { endsAt: index > 0 ? passage(steps[index - 1]!).endsAt : ready, certain: certain && held };
      }
      const { mode, steps: ids } = step.needs;
      const needed = steps.filter((other) => ids.includes(other.id)).map(passage);
      const ends = needed.map((other) => other.endsAt);
      if (mode === 'any') return { endsAt: Math.min(...ends), certain: needed.some((other) => other.certain) };
      const met = mode === 'ended' || needed.every((other) => other.certain);
      return { endsAt: Math.max(ready, ...ends), certain: certain && met };
    };
    return Math.max(ready, ...steps.map((step) => passage(step).endsAt));
  }

  private step(step: Step, { endsAt: ready, certain: reached }: Passage): Passage {
    const { begins, skippable } = this.wait(step.wait, ready);
    const certain = reached && !step.if && !step.cap && !step.notAfter && !skippable;
    const { body } = step;
    if (body.kind === 'stop') this.firstStop = Math.min(this.firstStop, begins);
    const done = 'steps' in body ? this.list(body.steps, begins, certain && body.kind === 'block') : begins;
    const end = certain && body.kind !== 'loop' ? done : certain ? begins : ready;
    if (certain) this.lastEnd = Math.max(this.lastEnd, end);
    return { endsAt: step.kind === 'later' ? ready : end, certain };
  }

  private wait(wait: CompiledTiming | undefined, ready: Instant): { begins: Instant; skippable: boolean } {
    if (!wait) return { begins: ready, skippable: false };
    const fixed = wait.timing.reads.size === 0 ? wait.timing.evaluate({} as Scope) : undefined;
    if (!fixed?.ok) return { begins: ready, skippable: false };
    const { for: length, offset, at, window, ifPast } = fixed.value;
    const reference = wait.from === 'run' ? this.start : ready;
    const maySkip = ifPast?.trim().toLowerCase() === 'skip';
    const context = { reference, now: reference, settings: {} };
    const resolved = length !== undefined && !window?.move && resolveTiming({ for: length, offset }, context);
    if (!resolved || !resolved.ok) return { begins: ready, skippable: maySkip };
    // A time of day takes less than a day off.
    const due = resolved.at - (at === undefined ? 0 : 86_399_999);
    return { begins: Math.max(ready, due), skippable: maySkip && due < ready };
  }
}

/** Months and business days differ in length, so only a workflow that overruns from every start is refused. */
export function checkRunLimit(location: Location, { limits: { run }, steps }: Workflow): void {
  if (!run || !SAMPLE_STARTS.every((start) => new QuickestRun(start).end(steps) >= addDuration(start, run, {}))) return;
  const message = `The delays that every run has add up to ${describeDuration(run)} or more, so no run could finish.`;
  location.at('limits', 'run').report('run_limit', message);
}
