import { LIMITS, type KeptEvent, type MorrowEvent } from '@morrow/contracts';
import { parseJson, RawJson, stringifyJson, type Json, type JsonObject } from '@morrow/json';
import { formatInstant, type Instant } from '@morrow/time';
import type { Scope, Step, Workflow } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { wholeEvent } from '../state/shared-events.js';
import { RunStep, type RunEdit } from './run-edit.js';
import { samplesOf, sampleSteps } from './samples.js';

const parsedEvents = new WeakMap<MorrowEvent, JsonObject>();

/** An event as tokens and conditions see it. A loop's items all share one parse. */
export function eventValue(event: MorrowEvent): JsonObject {
  let value = parsedEvents.get(event);
  if (!value) {
    const { id, source, type, subject, time, extensions } = event;
    value = { ...extensions, id, source, type, time, data: parseJson(event.data) };
    if (subject !== undefined) value.subject = subject;
    parsedEvents.set(event, value);
  }
  return value;
}

/** Marks an output that is only a shared event, and not yet JSON. */
const SHARED_MARK = '@';

/** The output of a `waitFor`, which has timed out if there is no event. */
export function eventOutput(event?: KeptEvent): string {
  if (event?.shared !== undefined) return SHARED_MARK + JSON.stringify(event);
  return stringifyJson({
    event: event ? { ...eventValue(event), data: new RawJson(event.data) } : null,
    timedOut: !event,
  });
}

const wholeOutput = (decision: Decision, text: string): string =>
  text.startsWith(SHARED_MARK) ? eventOutput(wholeEvent(decision, JSON.parse(text.slice(1)) as KeptEvent)) : text;

/** What is known when an event fires a workflow, before there is a run. */
export class FiringScope implements Scope {
  incoming?: JsonObject;
  private subjectValue?: JsonObject;

  constructor(
    protected readonly decision: Decision,
    private readonly workflow: Workflow,
    private readonly firedBy: KeptEvent,
    private readonly subjectId: string | undefined,
    readonly now: Instant,
    private readonly attributes?: string,
  ) {}

  get event(): JsonObject {
    return eventValue(wholeEvent(this.decision, this.firedBy));
  }

  get subject(): JsonObject {
    const id = this.subjectId;
    if (id === undefined) return {};
    return (this.subjectValue ??= {
      ...(parseJson(this.attributes ?? this.decision.collections.subjects().get(id) ?? '{}') as JsonObject),
      id,
    });
  }

  get vars(): JsonObject {
    return this.decision.workspace.vars;
  }

  get timezone(): string {
    return this.workflow.timezone ?? this.decision.workspace.settings.timezone ?? 'UTC';
  }

  get steps(): JsonObject {
    return {};
  }

  get run(): JsonObject {
    return { startedAt: formatInstant(this.now) };
  }
}

/** Another step as one sees it: a loop's item sees its own steps and never another item's, and all see the newest round's. */
export function visibleStep(edit: RunEdit, from: RunStep | undefined, step: Step): RunStep | undefined {
  const { parent } = step;
  if (!parent) return new RunStep(edit, step, edit.run.root, []);
  if (parent.kind !== 'loop') return visibleStep(edit, from, parent)?.child(step);
  const inside = from?.lineage.find((around) => around.parent?.step === parent);
  return inside && new RunStep(edit, step, inside.frame, inside.indexes, inside.parent);
}

/** What a step sees, or without one, the run as a whole. */
export class RunScope extends FiringScope {
  private stepsValue?: JsonObject;

  constructor(
    private readonly edit: RunEdit,
    private readonly runStep?: RunStep,
    now = edit.now,
    incoming?: JsonObject,
  ) {
    super(edit.decision, edit.workflow, edit.runStart.event, edit.run.subject, now, edit.run.test?.attributes);
    this.incoming = incoming;
  }

  override get run(): JsonObject {
    return { id: this.edit.run.id, startedAt: formatInstant(this.edit.run.startedAt) };
  }

  get events(): JsonObject[] {
    const { edit } = this;
    const { run, decision } = edit;
    if (edit.collected) return edit.collected;
    const { count = 1, bytes = 0 } = edit.topLevel[0]?.seen?.collect ?? {};
    const joined = count > 1 ? decision.collections.joined(run.id).page('', LIMITS.loopItems) : [];
    decision.changeSet.size += bytes;
    return (edit.collected = [this.event, ...joined.map(([, event]) => eventValue(event))]);
  }

  get item(): Json | undefined {
    const text = this.runStep?.frame.item ?? samplesOf(this.edit)?.item;
    return text === undefined ? undefined : parseJson(text);
  }

  get index(): number | undefined {
    return this.runStep?.indexes.at(-1) ?? (samplesOf(this.edit) && 0);
  }

  override get steps(): JsonObject {
    return (this.stepsValue ??= Object.fromEntries([
      ...sampleSteps(this.edit),
      ...this.edit.workflow.allSteps.flatMap((step): [string, JsonObject][] => {
        const runStep = step.kind !== 'collect' && visibleStep(this.edit, this.runStep, step);
        return runStep ? [[step.id, this.stepValue(runStep)]] : [];
      }),
    ]));
  }

  private stepValue(runStep: RunStep): JsonObject {
    const { run, decision } = this.edit;
    const value: JsonObject = { status: runStep.status };
    // Until a step has its turn in a round, its output is that of the round before.
    const mayHaveOne = runStep.step.outputIsRead && (runStep.seen ?? runStep.repeatAround?.seen?.repeat);
    const text = mayHaveOne ? decision.collections.outputs(run.id).get(runStep.outputKey) : undefined;
    if (text === undefined) return value;
    let output: Json | undefined;
    return Object.defineProperty(value, 'output', {
      enumerable: true,
      get: () => (output ??= parseJson(wholeOutput(decision, text))),
    });
  }
}

export const scopeOf = (runStep: RunStep, now?: Instant): RunScope => new RunScope(runStep.edit, runStep, now);

/** Stores a step's output, as JSON text, if anything may read it. */
export function keepOutput(runStep: RunStep, output: () => string | undefined): void {
  const text = runStep.step.outputIsRead ? output() : undefined;
  if (text === undefined) return;
  runStep.edit.run.hasCollections = true;
  if (runStep.repeatAround) runStep.state.hasOutput = true;
  runStep.edit.decision.collections.outputs(runStep.edit.run.id).put(runStep.outputKey, text);
}
