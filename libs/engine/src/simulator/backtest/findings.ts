import type { Instant } from '@morrow/time';
import { changedFields, type Field } from './requests.js';
import { SIDES, type Deed, type Side, type Trace } from './trace.js';

/** A call may be both `moved` and `changed`, and a step both `dropped` and `broken`. */
export const FINDINGS = ['added', 'dropped', 'moved', 'changed', 'broken', 'mended', 'failing'] as const;
export type FindingKind = (typeof FINDINGS)[number];

const EXAMPLES = 3;

export interface Example extends Partial<Record<Side, Deed>> {
  trace: Trace;
  /** The item's index in each loop around the step. */
  indexes: number[];
  fields: Field[];
}

/** All of one kind at one step. */
export interface Finding {
  kind: FindingKind;
  workflow: string;
  step: string;
  count: number;
  /** For `moved`: by how much the draft is later. */
  shiftMs?: { least: number; most: number };
  examples: Example[];
}

/** The difference between two sides, in counts and a few examples. */
export class Findings {
  readonly runs = { published: 0, draft: 0 };
  readonly calls = { published: 0, draft: 0 };
  unchanged = 0;
  /** Those that one side had yet to end when the backtest was cut short. */
  unfinishedRuns = 0;
  /** Of any call. */
  lastAt: Instant = -Infinity;
  private readonly found = new Map<string, Finding>();

  get all(): Finding[] {
    return [...this.found.values()].sort(
      (a, b) => FINDINGS.indexOf(a.kind) - FINDINGS.indexOf(b.kind) || b.count - a.count,
    );
  }

  /** Takes what a step of a run came to on both sides. True if the run is kept as an example. */
  add(trace: Trace, key: string, pair: Partial<Record<Side, Deed>>): boolean {
    const { published, draft } = pair;
    for (const side of SIDES) {
      if (pair[side]?.request === undefined) continue;
      this.calls[side] += 1;
      this.lastAt = Math.max(this.lastAt, pair[side].at);
    }
    const kinds: FindingKind[] = [];
    let [fields, shiftMs] = [[] as Field[], 0];
    if (published?.request && draft?.request) {
      shiftMs = draft.at - published.at;
      fields = changedFields(published.request, draft.request, shiftMs !== 0);
      if (shiftMs !== 0) kinds.push('moved');
      if (fields.length > 0) kinds.push('changed');
      if (kinds.length === 0) this.unchanged += 1;
    } else if (draft?.request) kinds.push('added');
    else if (published?.request) kinds.push('dropped');
    if (draft?.failure) kinds.push(published?.failure ? 'failing' : 'broken');
    else if (published?.failure) kinds.push('mended');

    let isKept = false;
    for (const kind of kinds) {
      const [step = '', ...indexes] = key.split('.');
      const finding = this.findingOf(kind, trace.workflow, step);
      finding.count += 1;
      if (kind === 'moved') {
        const { least = shiftMs, most = shiftMs } = finding.shiftMs ?? {};
        finding.shiftMs = { least: Math.min(least, shiftMs), most: Math.max(most, shiftMs) };
      }
      if (finding.examples.length === EXAMPLES) continue;
      finding.examples.push({ trace, indexes: indexes.map(Number), fields, published, draft });
      isKept = true;
    }
    return isKept;
  }

  private findingOf(kind: FindingKind, workflow: string, step: string): Finding {
    const id = `${kind}/${workflow}/${step}`;
    const finding = this.found.get(id) ?? { kind, workflow, step, count: 0, examples: [] };
    this.found.set(id, finding);
    return finding;
  }
}
