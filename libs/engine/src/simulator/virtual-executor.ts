import type { Attempt, AttemptResult, Outcome } from '@morrow/contracts';
import { stringifyJson } from '@morrow/json';
import type { Instant } from '@morrow/time';
import { ACTIONS, isOutbound } from '@morrow/workflow';
import { objection } from '../attempts/objection.js';
import {
  endSlots,
  freeSlots,
  IDLE_THROTTLE,
  takeSlots,
  throttleOpensAt,
  type ThrottleState,
} from '../attempts/throttle.js';
import type { Workspace } from '../workspace.js';
import type { Scenario } from './scenario.schema.js';

interface ThrottleQueue {
  attempts: Attempt[];
  state: ThrottleState;
}

const UNTHROTTLED = '';

/** Answers attempts from the scenario's script. They take no time, and nothing is sent. */
export class VirtualExecutor {
  /** By throttle key. */
  private readonly queues = new Map<string, ThrottleQueue>();
  private readonly waiting = new Set<ThrottleQueue>();
  private readonly withdrawn = new Set<string>();
  private readonly script: Map<string, NonNullable<Scenario['responses']>[string]>;

  constructor(responses: Scenario['responses'] = {}) {
    this.script = new Map(Object.entries(responses).map(([step, answers]) => [step, [...answers].reverse()]));
  }

  add(attempt: Attempt): void {
    const key = attempt.throttle?.key ?? UNTHROTTLED;
    const queue = this.queues.get(key) ?? { attempts: [], state: IDLE_THROTTLE };
    this.queues.set(key, queue);
    this.waiting.add(queue);
    queue.attempts.push(attempt);
  }

  withdraw({ run, step }: { run: string; step: string }): void {
    this.withdrawn.add(`${run}.${step}`);
  }

  /** Between decisions, those are behind a throttle. */
  get held(): Attempt[] {
    return [...this.waiting].flatMap(({ attempts }) => attempts);
  }

  /** When an attempt that a throttle holds can next begin. */
  opensAt(now: Instant): Instant {
    let soonest = Infinity;
    for (const { attempts, state } of this.waiting) {
      soonest = Math.min(soonest, throttleOpensAt(state, attempts[0]?.throttle?.limit ?? 1, now) ?? Infinity);
    }
    return soonest;
  }

  /** Performs one attempt, if any can begin. */
  perform(workspace: Workspace, now: Instant): AttemptResult | undefined {
    for (const queue of this.waiting) {
      const [attempt] = queue.attempts;
      if (!attempt) continue;
      const { throttle, run, step, number } = attempt;
      const withheld = this.withheld(attempt, workspace, now);
      if (!withheld && throttle && freeSlots(queue.state, throttle.limit, now) === 0) continue;
      queue.attempts.shift();
      if (queue.attempts.length === 0) this.waiting.delete(queue);
      const outcome = withheld ?? this.answer(attempt);
      if (!withheld && throttle) {
        queue.state = endSlots(takeSlots(queue.state, 1, now), [{ endedAt: now, perMs: throttle.perMs, outcome }]);
      }
      return { workspace: workspace.name, run, step, number, beganAt: now, endedAt: now, outcome };
    }
    return undefined;
  }

  private withheld(attempt: Attempt, workspace: Workspace, now: Instant): Outcome | undefined {
    const code = objection(workspace, attempt, this.withdrawn.has(`${attempt.run}.${attempt.step}`), now);
    return code && { kind: 'withheld', code };
  }

  private answer({ step, request }: Attempt): Outcome {
    const { status, headers = {}, body } = this.script.get(step.replace(/\..*/, ''))?.pop() ?? { status: 200 };
    const isAnswered = isOutbound(request.kind) && ACTIONS[request.kind].accepts !== undefined;
    if (!isAnswered && status < 300) return { kind: 'done' };
    const given = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)] as const);
    const isText = body === undefined || typeof body === 'string';
    return {
      kind: 'answered',
      status,
      headers: { ...(!isText && { 'content-type': 'application/json' }), ...Object.fromEntries(given) },
      body: isText ? (body ?? '') : stringifyJson(body),
    };
  }
}
