import type { ActionRequest, MorrowEvent } from '@morrow/contracts';
import {
  awaited,
  requestOf,
  requestValue,
  type Deed,
  type Example,
  type Field,
  type Slices,
  type Trace,
} from '@morrow/engine';
import { formatInstant } from '@morrow/time';
import { pathText } from '@morrow/workflow';
import { Mask } from '../masking/mask.js';
import type { DeedView, ExampleView } from './backtest.schema.js';

const FIELDS_SHOWN = 10;

function masked(mask: Mask, request: ActionRequest): ActionRequest {
  const attempt = { step: '', number: 1, beganAt: 0, endedAt: 0, outcome: { kind: 'done' } } as const;
  return mask.attempt({ ...attempt, action: { id: '', request } }).action.request;
}

const valueAt = (value: unknown, field: Field): unknown =>
  field.reduce((at, key) => (at && Object.hasOwn(at, key) ? (at as Record<string, unknown>)[key] : undefined), value);

/** Shows examples as the log would show their runs: without the credentials of the run, or of those that it stems from. */
export class ExampleViews {
  private readonly masks = new Map<Trace, Mask[]>();

  /** `maskBehind`: for the runs in the log that a recorded event stems from. */
  constructor(private readonly maskBehind: (event: MorrowEvent) => Promise<Mask>) {}

  *of({ trace, indexes, fields, ...deeds }: Example, withFields: boolean): Slices<ExampleView> {
    const masks = this.masks.get(trace) ?? (yield* this.learn(trace));
    this.masks.set(trace, masks);
    const text = (shown: string): string => masks.reduce((so, mask) => mask.text(so), shown);
    const view = ({ at, request, failure }: Deed): DeedView => {
      const shown =
        request === undefined ? undefined : masks.reduce((so, mask) => masked(mask, so), requestOf(request));
      return {
        at: formatInstant(at),
        kind: shown?.kind,
        request: shown && requestValue(shown),
        failure: failure && { code: failure.code, message: text(failure.message) },
      };
    };
    const [published, draft] = [deeds.published && view(deeds.published), deeds.draft && view(deeds.draft)];
    const fieldView = (field: Field): NonNullable<ExampleView['fields']>[number] => ({
      path: text(pathText(field)),
      published: valueAt(published?.request, field),
      draft: valueAt(draft?.request, field),
    });
    return {
      event: { id: trace.event.id, type: trace.event.type },
      subject: trace.subject,
      indexes,
      published,
      draft,
      fields: withFields ? fields.slice(0, FIELDS_SHOWN).map(fieldView) : undefined,
    };
  }

  private *learn(trace: Trace): Slices<Mask[]> {
    const values = new Set<string>();
    const learning = Mask.learning(values);
    for (let run = trace; ; run = run.raisedBy) {
      learning.event(run.event);
      for (const { published, draft } of run.deeds?.values() ?? []) {
        for (const request of new Set([published?.request, draft?.request]))
          if (request) masked(learning, requestOf(request));
        yield;
      }
      if (!run.raisedBy) return [Mask.hiding(values), yield* awaited(this.maskBehind(run.event))];
    }
  }
}
