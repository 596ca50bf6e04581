import {
  describeCollect,
  describeStep,
  listed as listedTexts,
  offerOf,
  triggerOf,
  type StepDocument,
} from '@morrow/workflow/language';
import { needsOf, type Step } from './outline.js';
import { isMapping, listOf, mappingOf, memberOf, textOf, withMember, withMembers } from './value.js';
import { durationText } from './wait.js';

// The sentences are the server's. They are made for valid workflows, so what has yet to be typed is given to them as "…".

const shown = (value: unknown): string => textOf(value).replace(/\s+/g, ' ').trim() || '…';
const listed = (items: unknown, word: string): string => listedTexts(listOf(items).map(shown), word) || '…';

/** What is missing from a value is taken from its blank. */
function filledIn(value: unknown, blank?: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => filledIn(item));
  if (!isMapping(value) && !isMapping(blank)) return typeof value === 'boolean' ? value : shown(value);
  const keys = Object.keys({ ...mappingOf(blank), ...mappingOf(value) });
  return Object.fromEntries(keys.map((key) => [key, filledIn(memberOf(value, key), memberOf(blank, key))]));
}

/** A card has little room, and a draft may hold a value of any wrong type. */
function forCard(sentence: () => string, otherwise: string): string {
  try {
    return sentence()
      .replace(/\bhttps?:\/\//i, '')
      .replace(/"(.*?)"/, '“$1”');
  } catch {
    return otherwise;
  }
}

/** Without its condition and its cap, which are among the clauses. */
export function stepSentence({ kind, value, children }: Step): string {
  const { title, blank } = offerOf(kind);
  const ownBlank = ['delay', 'later', 'block', 'repeat'].includes(kind) ? {} : blank;
  const step = {
    ...mappingOf(filledIn({ ...value, steps: [] }, ownBlank)),
    if: undefined,
    cap: undefined,
    steps: value.steps && children,
  };
  return forCard(() => describeStep(step as unknown as StepDocument), title) || 'Do nothing yet';
}

/** What else decides whether and when a step runs. */
export function stepClauses({ value }: Step): string[] {
  const { mode, ids } = needsOf(value);
  const { key, limit, per } = mappingOf(value.cap);
  const after = { all: listed(ids, 'and'), any: listed(ids, 'or'), ended: `the end of ${listed(ids, 'and')}` };
  return [
    value.if !== undefined && `Only if ${shown(value.if)}`,
    mode !== 'previous' && (ids.length > 0 ? `After ${after[mode]}` : 'Starts with its list'),
    value.cap !== undefined &&
      `At most ${shown(limit)} in ${shown(durationText(per))}${key === undefined ? '' : ` for ${shown(key)}`}`,
    value.notAfter !== undefined && `Not after ${shown(value.notAfter)}`,
  ].filter((clause) => clause !== false);
}

/** A schedule's words are the server's, when it has given them. */
export function triggerSentence(workflow: unknown, schedule?: string): string {
  const written = mappingOf(memberOf(workflow, 'trigger'));
  const entries = (list: unknown): unknown => list && listOf(list).map((entry) => withMember(entry, 'if', undefined));
  const trigger = mappingOf(
    filledIn(withMembers(written, { if: undefined, any: entries(written.any), all: entries(written.all) })),
  );
  const sentence = forCard(() => triggerOf(trigger).sentence(trigger, () => schedule), 'When an event arrives');
  return sentence.replace(/^When …? ?arrives$/, 'When an event arrives');
}

export function triggerClauses(workflow: unknown): string[] {
  const { trigger, forEach, cancelOn, collect } = mappingOf(workflow);
  const condition = memberOf(trigger, 'if');
  const cancelling = listOf(cancelOn).map((listener) => memberOf(listener, 'event') ?? '');
  return [
    condition !== undefined && `Only if ${shown(condition)}`,
    collect !== undefined && forCard(() => describeCollect(mappingOf(filledIn(collect))), 'Collect events'),
    forEach !== undefined && `For each subject where ${shown(forEach)}`,
    cancelling.length > 0 && `Cancelled by ${listed(cancelling, 'or')}`,
  ].filter((clause) => clause !== false);
}
