import { z } from 'zod';
import { text } from '../document/fields.js';
import { listed, short } from '../document/words.js';
import type { KeyedBody } from './body.js';
import { listenerSchema, type ListenerDocument } from './listener.schema.js';
import { timeoutSchema, waitText } from './wait.schema.js';

const schema = listenerSchema.partial().extend({
  timeout: timeoutSchema.optional().describe('A duration or a timing'),
  any: z.array(listenerSchema).min(1).max(30).optional().describe('In place of "event": the first of these ends it'),
  since: text.optional().describe('The id of a step: only events that are accepted once it has begun count'),
});

function listenerText({ event = '', match = [] }: Partial<ListenerDocument>): string {
  const matching = [match]
    .flat()
    .map((each) => (typeof each === 'string' ? `with the same ${each}` : `whose ${each.path} is ${each.equals}`));
  return `${short(event)} ${short(matching.join(' and '))}`;
}

export const waitFor: KeyedBody<z.infer<typeof schema>> = {
  title: 'Wait for an event',
  hint: 'Pause until it arrives, or time runs out',
  blank: { waitFor: { event: '', match: 'subject' } },
  schema: schema.describe('Pauses until a matching event'),
  waits: true,
  compile(location, { any, since, timeout: written, ...own }, parts) {
    const here = location.at('waitFor');
    const { event, match } = own;
    for (const key of ['event', 'match', 'if'] as const) {
      if (any && own[key] !== undefined)
        here.at(key).report('conflict', `With "any", each entry has its own "${key}".`);
      else if (!any && key !== 'if' && own[key] === undefined) here.at(key).report('required', `"${key}" is required.`);
    }
    const listeners =
      any?.map((each, index) => parts.listener(here.at('any', index), each)) ??
      (event === undefined || match === undefined ? [] : [parts.listener(here, { ...own, event, match })]);
    const timeout = written === undefined ? undefined : parts.wait(here.at('timeout'), written);
    if (timeout?.queue) here.at('timeout', 'queue').report('conflict', 'A timeout cannot be in a queue.');
    return { kind: 'waitFor', listeners, since, timeout };
  },
  sentence({ any, since, timeout, ...own }) {
    const events = any ? short(listed(any.map(listenerText), 'or')) : listenerText(own);
    const from = since === undefined ? '' : ` since step ${short(since)} began`;
    return `wait for ${events}${from}${timeout === undefined ? '' : `, at most ${waitText(timeout, 'step')}`}`;
  },
};
