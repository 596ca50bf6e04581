import type { Original } from '@morrow/contracts';
import { parseJson, type JsonObject } from '@morrow/json';
import { formatInstant, type Instant, type TimeSettings, type Timing } from '@morrow/time';
import {
  valueAt,
  type Evaluated,
  type Expression,
  type Listener,
  type Scope,
  type Step,
  type Workflow,
} from '@morrow/workflow';
import type { Decision } from '../../decision.js';
import type { Definition } from '../../state/source.js';
import { outputOf } from '../actions/outcomes.js';
import { settingsFor } from '../run-edit.js';
import { eventValue } from '../scope.js';
import { readNotAfter } from '../steps/expiry.js';
import { constant, withSteps, workflowOf } from './definition.js';

const NEVER: Instant = Date.UTC(9999, 0);

/** A step and the blocks around it, innermost first. */
export const lineageOf = (step: Step | undefined): Step[] => (step ? [step, ...lineageOf(step.parent)] : []);

/** The members of a scope that a replay of the step needs from its first run. */
export function readByReplay({ cancelOn, stepsById }: Workflow, step: string): Set<string> {
  const expressions = [
    ...cancelOn.flatMap((listener) => [...listener.match.map(({ equals }) => equals), listener.if]),
    ...lineageOf(stepsById.get(step)).map(({ notAfter }) => notAfter),
  ];
  const reads = new Set(expressions.flatMap((expression) => [...(expression?.reads ?? [])]));
  return cancelOn.flatMap(({ match }) => match).some(({ equals, path }) => !equals && path !== 'subject')
    ? reads.add('event')
    : reads;
}

function stepsOf({ steps = [] }: Original): JsonObject {
  return Object.fromEntries(
    steps.map(({ id, status, outcome }): [string, JsonObject] => {
      const output = outcome && outputOf(outcome);
      return [id, output === undefined ? { status } : { status, output: parseJson(output) }];
    }),
  );
}

/** The first run as it was, and the subject and the variables as they are. */
const scopeIn = (original: Original, present: Scope, now = present.now): Scope => ({
  now,
  event: original.event ? eventValue(original.event) : {},
  run: { id: original.run, startedAt: formatInstant(original.startedAt) },
  incoming: present.incoming,
  timezone: present.timezone,
  vars: present.vars,
  get subject() {
    return present.subject;
  },
  get steps() {
    return stepsOf(original);
  },
});

function listenerIn(original: Original, listener: Listener): Listener {
  const inOriginal = <T>(expression: Expression<T>): Expression<T> => ({
    reads: expression.reads,
    evaluate: (scope) => expression.evaluate(scopeIn(original, scope)),
  });
  const match = listener.match.map(({ path, equals }) => {
    const atPath: Expression<string> | undefined =
      path === 'subject'
        ? undefined
        : { reads: new Set(), evaluate: ({ event }) => ({ ok: true, value: valueAt(event, path) ?? '' }) };
    const value = equals ?? atPath;
    return { path, equals: value && inOriginal(value) };
  });
  return { ...listener, match, if: listener.if && inOriginal(listener.if) };
}

/** The instant that the first run found, unless the subject or a variable may have moved it since. */
function expiryIn(
  original: Original,
  { id, notAfter }: Step,
  scope: Scope,
  settings: TimeSettings,
): Evaluated<Instant | undefined> {
  const logged = original.expiries?.find(({ step }) => step === id);
  const mayMove = notAfter?.reads.has('subject') === true || notAfter?.reads.has('vars') === true;
  if (!notAfter || (logged && !mayMove)) return { ok: true, value: logged?.at };
  // Where the log lacks the reference, the earliest that it can have been errs towards holding the replay.
  const reference = logged?.reference ?? original.startedAt;
  const read = readNotAfter(notAfter, scopeIn(original, scope, reference), settings);
  if (read.ok) return read;
  if (logged) return { ok: true, value: logged.at };
  return { ok: false, code: 'expired', message: `The notAfter of step ${id} can no longer be read. ${read.message}` };
}

function notAfterIn(original: Original, lineage: Step[], settings: TimeSettings): Expression<Timing> | undefined {
  const expiring = lineage.filter(({ notAfter }) => notAfter);
  if (expiring.length === 0) return undefined;
  return {
    reads: new Set(expiring.flatMap(({ notAfter }) => [...(notAfter?.reads ?? [])])),
    evaluate(scope) {
      let earliest = NEVER;
      for (const step of expiring) {
        const expiry = expiryIn(original, step, scope, settings);
        if (!expiry.ok) return expiry;
        earliest = Math.min(earliest, expiry.value ?? NEVER);
      }
      return { ok: true, value: { until: formatInstant(earliest) } };
    },
  };
}

/**
 * What a run with no published version runs. The replay of a published workflow's action takes on that version's
 * `cancelOn` and `notAfter`, so the ordinary rules hold it back at its start and before each retry.
 */
export function definedWorkflow(decision: Decision, name: string, definition: Definition): Workflow | undefined {
  const own = workflowOf(name, definition);
  if (definition.kind !== 'call' || !definition.original) return own;
  const { original } = definition;
  const { changeSet, workspace } = decision;
  const withNotAfter = (workflow: Workflow, notAfter: Step['notAfter']): Workflow =>
    withSteps(
      workflow,
      own.steps.map((step) => ({ ...step, notAfter })),
    );
  if (original.version === 0) {
    const until = formatInstant(Math.min(NEVER, ...(original.expiries ?? []).map(({ at }) => at)));
    return withNotAfter(own, original.expiries && constant({ until }));
  }
  const first = changeSet.source.version(workspace.name, name, original.version);
  if (!first) return undefined;
  const { timezone, dateOrder, readsSubject } = first;
  const cancelOn = first.cancelOn.map((listener) => listenerIn(original, listener));
  return withNotAfter(
    { ...own, timezone, dateOrder, readsSubject, cancelOn },
    notAfterIn(original, lineageOf(first.stepsById.get(definition.step)), settingsFor(workspace.settings, first)),
  );
}
