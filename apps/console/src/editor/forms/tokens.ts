import { canSee, flatten, lineOf, type Step, stepsSeenAbove } from '../draft/outline.js';
import type { Draft } from '../draft/use-draft.js';
import { type Mapping, memberOf, valueAt } from '../draft/value.js';
import { sampleItem } from '../trials/guess.js';
import { pathsIn, type Sample } from '../trials/sample.js';

const MOST_IN_A_GROUP = 60;
const OUTPUTS: Partial<Record<Step['kind'], string[]>> = {
  http: ['output.status', 'output.body'],
  waitFor: ['output.timedOut', 'output.event', 'output.event.type'],
  repeat: ['output.rounds', 'output.met'],
};

function resultsOf({ id, kind }: Step, { responses }: Sample): string[] {
  const root = /^[A-Za-z]\w*$/.test(id) ? `steps.${id}` : `steps["${id}"]`;
  const known = pathsIn(valueAt(responses, [id, 'body']) ?? {}, 'output.body');
  return [...new Set([...known, ...(OUTPUTS[kind] ?? ['status'])])].map((part) => `${root}.${part}`);
}

/** What a token or a condition can read in one form, by group. Each is spelled so that Liquid and CEL both take it. */
export function tokensFor(
  { steps, value }: Pick<Draft, 'steps' | 'value'>,
  formKey: string,
  sample: Sample,
  vars: Mapping,
): [string, string[]][] {
  const step = steps.find(({ key }) => key === formKey);
  const line = lineOf(step);
  const inRounds = step?.kind === 'repeat' ? flatten(step.children).filter((other) => canSee(step, other)) : [];
  const earlier = step ? [...stepsSeenAbove(steps, step).filter((other) => !line.includes(other)), ...inRounds] : [];
  const looped = step && sampleItem(step, sample, 0);
  const groups: [string, string[]][] = [
    ['Loop', looped ? [...new Set([...pathsIn(looped.item, 'item'), 'item', 'index'])] : []],
    ['Round', !looped && line.some(({ kind }) => kind === 'repeat') ? ['index'] : []],
    ['Collected events', step && memberOf(value, 'collect') !== undefined ? ['events'] : []],
    [
      'Event',
      [...new Set([...pathsIn(sample.data, 'event.data'), 'event.data', 'event.id', 'event.type', 'event.time'])],
    ],
    ['Subject', ['subject.id', ...pathsIn(sample.attributes, 'subject')]],
    ['Variables', pathsIn(vars, 'vars')],
    [
      'Earlier steps',
      earlier.filter(({ kind }) => kind !== 'later' && kind !== 'delay').flatMap((other) => resultsOf(other, sample)),
    ],
    ['Run', step ? ['run.id', 'run.startedAt', 'now'] : ['now']],
  ];
  return groups
    .filter(([, tokens]) => tokens.length > 0)
    .map(([name, tokens]) => [name, tokens.slice(0, MOST_IN_A_GROUP)]);
}
