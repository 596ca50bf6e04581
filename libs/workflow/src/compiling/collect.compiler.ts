import type { Step } from '../compiled.js';
import { fixedDuration } from '../expressions/duration.js';
import { compileKey } from '../expressions/liquid/key.template.js';
import type { Location } from '../expressions/location.js';
import { COLLECT_STEP, DEFAULT_COLLECT_MAX, describeCollect, type CollectDocument } from '../steps/collect.schema.js';
import type { WorkflowDocument } from '../workflow.schema.js';
import type { TimeRules } from './timing.rules.js';
import { compileWait } from './wait.compiler.js';

/** The step at which a run waits while events join it. `location` is that of the `collect`. */
export function compileCollect(
  location: Location,
  collect: CollectDocument,
  { trigger, forEach, overlap }: WorkflowDocument,
  rules: TimeRules,
): Step {
  const { key = '*', quiet, max = DEFAULT_COLLECT_MAX, ...timing } = collect;
  const isTimed = Object.keys(timing).length > 0;
  if (trigger.schedule ?? trigger.all) location.report('misplaced', '"collect" goes with an "event" or "any" trigger.');
  if (forEach !== undefined) location.report('conflict', 'A workflow cannot have both "collect" and "forEach".');
  if ((overlap?.policy ?? 'allow') !== 'allow')
    location.report(
      'conflict',
      '"overlap" would drop whole collections. To handle one at a time, give the steps a "lock".',
    );
  if (!isTimed && quiet === undefined && collect.max === undefined)
    location.report('required', 'Say when a collection closes, with "for", "until", "quiet" or "max".');
  return {
    id: COLLECT_STEP,
    ordinal: 0,
    kind: 'collect',
    sentence: describeCollect(collect),
    continueOnError: false,
    outputIsRead: false,
    body: {
      kind: 'collect',
      key: location.at('key').expression((inner) => compileKey(inner, key, 'collect key')),
      // Or every event from 6pm to midnight would be a digest of its own.
      timing: isTimed ? compileWait(location, { ifPast: 'next', ...timing }, 'run', rules) : undefined,
      quiet: fixedDuration(location.at('quiet'), quiet),
      max,
    },
  };
}
