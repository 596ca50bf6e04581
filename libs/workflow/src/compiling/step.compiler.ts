import { stringifyJson, type Json } from '@morrow/json';
import { compileAction } from '../actions/compile.js';
import { isAction } from '../actions/index.js';
import { compileRetry, compileThrottle } from '../actions/pacing.js';
import type { Body, Cap, Step } from '../compiled.js';
import { compileCondition, compileItems } from '../expressions/cel/condition.js';
import { fixedDuration } from '../expressions/duration.js';
import { compileKey } from '../expressions/liquid/key.template.js';
import type { Location } from '../expressions/location.js';
import { BODIES } from '../steps/bodies.js';
import type { CapDocument } from '../steps/cap.schema.js';
import { bodyOf, describeStep, kindOf, needsOf } from '../steps/kinds.js';
import type { StepDocument } from '../steps/step.schema.js';
import { waitOf } from '../steps/wait.schema.js';
import { compileListener } from './listener.compiler.js';
import { compilePace } from './pace.compiler.js';
import type { TimeRules } from './timing.rules.js';
import { compileNotAfter, compileWait } from './wait.compiler.js';

function compileCap(location: Location, { key, limit, per }: CapDocument, ownKey: string): Cap | undefined {
  const render = location.at('key').expression((inner) => compileKey(inner, key ?? ownKey, 'cap key'));
  const duration = fixedDuration(location.at('per'), per);
  return duration && { key: render, limit, per: duration };
}

export class StepCompiler {
  constructor(
    private readonly workflow: string,
    private readonly rules: TimeRules,
    /** In document order. */
    readonly allSteps: Step[],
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
    if (document.cap) step.cap = compileCap(location.at('cap'), document.cap, `${this.workflow}/${step.id}`);
    step.body = this.body(location, document, step);
    return step;
  }

  private body(location: Location, document: StepDocument, step: Step): Body {
    const { steps, throttle, allowHosts } = document;
    const kind = kindOf(document);
    if (isAction(kind)) {
      return {
        kind: 'action',
        request: compileAction(location, kind, bodyOf(document), allowHosts),
        source: stringifyJson([bodyOf(document), allowHosts ?? null] as Json),
        retry: compileRetry(location.at('retry'), document.retry, document.http),
        throttle: throttle && compileThrottle(location.at('throttle'), throttle, `${this.workflow}/${step.id}`),
      };
    }
    return BODIES[kind].compile(location, bodyOf(document), {
      steps: (here) => this.list(here, steps, step),
      items: compileItems,
      listener: compileListener,
      wait: (here, wait) => compileWait(here, wait, 'step', this.rules),
      pace: (here, pace) => compilePace(here, pace, this.rules),
      condition: compileCondition,
    });
  }
}
