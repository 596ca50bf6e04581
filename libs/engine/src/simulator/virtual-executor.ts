import type { Attempt, AttemptResult, Outcome } from '@morrow/contracts';
import type { Instant } from '@morrow/time';
import { ACTIONS, isOutbound } from '@morrow/workflow';
import { objection, pauseOutcome } from '../attempts/objection.js';
import {
  endSlots,
  freeSlots,
  IDLE_THROTTLE,
  takeSlots,
  throttleOpensAt,
  type ThrottleState,
} from '../attempts/throttle.js';
import { httpEndpoint, MAIL_ENDPOINT, topicEndpoint } from '../pause-request.js';
import type { Workspace } from '../workspace.js';
import { Heap } from './heap.js';
import { answerOf } from './responses.js';
import type { Scenario } from './scenario.schema.js';

interface ThrottleQueue {
  attempts: Heap<Attempt>;
  state: ThrottleState;
  /** Set while its first attempt waits for a slot. */
  opensAt?: Instant;
}

const UNTHROTTLED = '';

const keyOf = ({ run, step }: { run: string; step: string }): string => `${run}.${step}`;

/** A simulation has no secrets, and so knows no endpoint for a URL that is one. */
function endpointOf({ request }: Attempt): string | undefined {
  const { kind, url, topic } = request as { kind: string; url?: unknown; topic?: string };
  const parsed = typeof url === 'string' ? URL.parse(url) : null;
  if (parsed) return httpEndpoint(parsed);
  return kind === 'email' ? MAIL_ENDPOINT : topic && topicEndpoint(topic);
}

/** Answers attempts from the scenario's script. They take no time, and nothing is sent. */
export class VirtualExecutor {
  /** By throttle key. */
  private readonly queues = new Map<string, ThrottleQueue>();
  /** The queues whose first attempt may have an outcome now. The others are not looked at until something changes. */
  private readonly ready = new Set<ThrottleQueue>();
  private readonly shut = new Heap<ThrottleQueue>();
  private readonly unanswered = new Map<string, { queue: ThrottleQueue; isWithdrawn: boolean }>();
  private workspace?: Workspace;
  private readonly script: Map<string, NonNullable<Scenario['responses']>[string]>;

  constructor(responses: Scenario['responses'] = {}) {
    this.script = new Map(
      Object.entries(responses).map(([step, answers]) => [
        step,
        Array.isArray(answers) ? answers.toReversed() : answers,
      ]),
    );
  }

  /** How many attempts and throttles it holds. */
  get size(): number {
    return this.unanswered.size + this.queues.size;
  }

  /** Between decisions, those are behind a throttle. */
  get held(): Attempt[] {
    return [...this.queues.values()].flatMap(({ attempts }) => attempts.items);
  }

  /** When an attempt that a throttle holds can next begin. */
  get opensAt(): Instant {
    const { shut } = this;
    while (shut.first && shut.first.at !== shut.first.item.opensAt) shut.take();
    return shut.first?.at ?? Infinity;
  }

  add(attempt: Attempt): void {
    const key = attempt.throttle?.key ?? UNTHROTTLED;
    const queue = this.queues.get(key) ?? { attempts: new Heap(), state: IDLE_THROTTLE };
    this.queues.set(key, queue);
    this.unanswered.set(keyOf(attempt), { queue, isWithdrawn: false });
    queue.attempts.add(attempt);
    if (queue.opensAt === undefined) this.ready.add(queue);
  }

  withdraw(step: { run: string; step: string }): void {
    const attempt = this.unanswered.get(keyOf(step));
    if (!attempt) return;
    attempt.isWithdrawn = true;
    this.wake(attempt.queue);
  }

  /** Performs one attempt, if any can begin. */
  perform(workspace: Workspace, now: Instant): AttemptResult | undefined {
    // A switch may have been turned off, or a pause begun.
    if (workspace !== this.workspace) for (const queue of this.queues.values()) this.wake(queue);
    this.workspace = workspace;
    while (this.opensAt <= now && this.shut.first) this.wake(this.shut.first.item);
    for (const queue of this.ready) {
      const result = this.performFirst(queue, workspace, now);
      if (result) return result;
      this.ready.delete(queue);
    }
    return undefined;
  }

  private wake(queue: ThrottleQueue): void {
    queue.opensAt = undefined;
    this.ready.add(queue);
  }

  private performFirst(queue: ThrottleQueue, workspace: Workspace, now: Instant): AttemptResult | undefined {
    const attempt = queue.attempts.first?.item;
    if (!attempt) return undefined;
    const { throttle, run, step, number } = attempt;
    const code = objection(workspace, attempt, this.unanswered.get(keyOf(attempt))?.isWithdrawn ?? false, now);
    const withheld: Outcome | undefined = code
      ? { kind: 'withheld', code }
      : workspace.pauses && pauseOutcome(workspace, attempt, endpointOf(attempt), now);
    if (!withheld && throttle && freeSlots(queue.state, throttle.limit, now) === 0) {
      queue.opensAt = throttleOpensAt(queue.state, throttle.limit, now) ?? Infinity;
      this.shut.add(queue, queue.opensAt);
      return undefined;
    }
    queue.attempts.take();
    this.unanswered.delete(keyOf(attempt));
    const outcome = withheld ?? this.answer(attempt);
    if (!withheld && throttle) {
      queue.state = endSlots(takeSlots(queue.state, 1, now), [{ endedAt: now, perMs: throttle.perMs, outcome }]);
    }
    return { workspace: workspace.name, run, step, number, beganAt: now, endedAt: now, outcome };
  }

  private answer({ step, request }: Attempt): Outcome {
    const script = this.script.get(step.replace(/\..*/, ''));
    const response = (Array.isArray(script) ? script.pop() : script) ?? { status: 200 };
    const isAnswered = isOutbound(request.kind) && ACTIONS[request.kind].accepts !== undefined;
    return !isAnswered && response.status < 300 ? { kind: 'done' } : answerOf(response);
  }
}
