import type { KeptEvent, MorrowEvent } from '@morrow/contracts';
import { parseJson, RawJson, stringifyJson, type Json, type JsonObject } from '@morrow/json';
import { formatInstant, type Instant } from '@morrow/time';
import type { Scope, Step, Workflow } from '@morrow/workflow';
import type { Decision } from '../decision.js';
import { wholeEvent } from '../shared-events.js';
import type { Place } from './place.js';
import type { Turn } from './turn.js';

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
      ...(parseJson(this.attributes ?? this.decision.shelves.subjects().get(id) ?? '{}') as JsonObject),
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

/** What a step sees, or without a place, the run as a whole. */
export class RunScope extends FiringScope {
  private stepsValue?: JsonObject;

  constructor(
    private readonly turn: Turn,
    private readonly place?: Place,
    now = turn.now,
    incoming?: JsonObject,
  ) {
    super(turn.decision, turn.workflow, turn.origin.event, turn.run.subject, now, turn.run.test?.attributes);
    this.incoming = incoming;
  }

  override get run(): JsonObject {
    return { id: this.turn.run.id, startedAt: formatInstant(this.turn.run.startedAt) };
  }

  get item(): Json | undefined {
    const text = this.place?.frame.item;
    return text === undefined ? undefined : parseJson(text);
  }

  get index(): number | undefined {
    return this.place?.indexes.at(-1);
  }

  /** The steps of the frames around the place: a loop's item sees its own steps, and never another item's. */
  override get steps(): JsonObject {
    return (this.stepsValue ??= Object.fromEntries(
      this.turn.workflow.allSteps.flatMap((step) => {
        const place = this.visible(step);
        return place ? [[step.id, this.stepValue(place)]] : [];
      }),
    ));
  }

  private visible(step: Step): Place | undefined {
    let loop = step.parent;
    while (loop && loop.kind !== 'loop') loop = loop.parent;
    if (!loop) return this.turn.place(step.id);
    const inside = this.place?.lineage.find(({ parent }) => parent?.step === loop);
    return inside && this.turn.place([step.id, ...inside.indexes].join('.'));
  }

  private stepValue(place: Place): JsonObject {
    const { run, decision } = this.turn;
    const value: JsonObject = { status: place.status };
    const text = place.step.outputIsRead && place.seen ? decision.shelves.outputs(run.id).get(place.key) : undefined;
    if (text === undefined) return value;
    let output: Json | undefined;
    return Object.defineProperty(value, 'output', {
      enumerable: true,
      get: () => (output ??= parseJson(wholeOutput(decision, text))),
    });
  }
}

export const scopeOf = (place: Place, now?: Instant): RunScope => new RunScope(place.turn, place, now);

/** Stores a step's output, as JSON text, if anything may read it. */
export function keepOutput(place: Place, output: () => string | undefined): void {
  const text = place.step.outputIsRead ? output() : undefined;
  if (text === undefined) return;
  place.turn.run.shelved = true;
  place.turn.decision.shelves.outputs(place.turn.run.id).put(place.key, text);
}
