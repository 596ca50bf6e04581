import { ACTION_KINDS, type StepKind } from '@morrow/contracts';
import { compileAction, type ActionKind } from './actions/action.js';
import { compileRetry, compileThrottle } from './actions/pacing.js';
import { compileCondition, compileItems } from './cel/condition.js';
import type { Body, Step } from './compiled.js';
import { compileKey } from './liquid/key.template.js';
import { compileListener } from './listener.js';
import type { Location } from './location.js';
import type { TimeRules } from './rules/timing.rules.js';
import { describeStep } from './sentence.js';
import { compileNotAfter, compileWait, waitOf } from './wait.js';
import type { StepDocument } from './workflow.schema.js';

export const BODY_KEYS = [...ACTION_KINDS, 'later', 'loop', 'stop', 'waitFor'] as const;

export const isAction = (kind: StepKind): kind is ActionKind => (ACTION_KINDS as readonly string[]).includes(kind);

export const kindOf = (step: StepDocument): StepKind =>
  BODY_KEYS.find((key) => step[key] !== undefined) ?? (step.steps ? 'block' : 'delay');

export function needsOf({ needs }: StepDocument): Step['needs'] {
  if (needs === undefined) return undefined;
  if (typeof needs === 'string' || Array.isArray(needs)) return { mode: 'all', steps: [needs].flat() };
  return needs.any ? { mode: 'any', steps: needs.any } : { mode: 'ended', steps: needs.ended ?? [] };
}

export class StepCompiler {
  /** In document order. */
  readonly allSteps: Step[] = [];

  constructor(
    private readonly workflow: string,
    private readonly rules: TimeRules,
  ) {}

  list(location: Location, steps: readonly StepDocument[] = [], parent?: Step): Step[] {
    return steps.map((step, index) => this.step(location.at('steps', index), step, parent));
  }

  private step(location: Location, document: StepDocument, parent: Step | undefined): Step {
    const { lock, notAfter } = document;
    const step: Step = {
      id: document.id,
      ordinal: this.allSteps.length,
      kind: kindOf(document),
      sentence: describeStep(document),
      parent,
      needs: needsOf(document),
      continueOnError: document.onError === 'continue',
      outputIsRead: false,
      body: { kind: 'none' },
    };
    this.allSteps.push(step);
    if (document.if !== undefined) step.if = compileCondition(location.at('if'), document.if);
    const waitKey = document.later === undefined ? 'delay' : 'later';
    const wait = document[waitKey];
    if (wait !== undefined)
      step.wait = compileWait(location.at(waitKey), wait, waitKey === 'later' ? 'run' : 'step', this.rules);
    if (notAfter !== undefined) {
      step.notAfter = compileNotAfter(
        location,
        notAfter,
        waitKey,
        wait === undefined ? undefined : waitOf(wait),
        this.rules,
      );
    }
    if (lock !== undefined) step.lock = location.at('lock').expression((inner) => compileKey(inner, lock, 'lock key'));
    step.body = this.body(location, document, step);
    return step;
  }

  private body(location: Location, document: StepDocument, step: Step): Body {
    const { loop, waitFor, steps, throttle } = document;
    if (isAction(step.kind)) {
      return {
        kind: 'action',
        request: compileAction(location, step.kind, document),
        retry: compileRetry(location.at('retry'), document.retry),
        throttle: throttle && compileThrottle(location.at('throttle'), throttle, `${this.workflow}/${step.id}`),
      };
    }
    if (loop !== undefined) {
      const items = compileItems(location.at('loop'), loop);
      return { kind: 'loop', items, steps: this.list(location.seeing('item', 'index'), steps, step) };
    }
    if (waitFor) {
      const here = location.at('waitFor');
      const listener = compileListener(here, waitFor);
      if (waitFor.timeout === undefined) return { kind: 'waitFor', listener };
      const timeout = compileWait(here.at('timeout'), waitFor.timeout, 'step', this.rules);
      if (timeout.queue) here.at('timeout', 'queue').report('conflict', 'A timeout cannot be in a queue.');
      return { kind: 'waitFor', listener, timeout };
    }
    if (steps) return { kind: 'block', steps: this.list(location, steps, step) };
    return { kind: document.stop ? 'stop' : 'none' };
  }
}
