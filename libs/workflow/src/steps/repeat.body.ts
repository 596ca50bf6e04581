import { durationSchema, scheduleSchema, type Schedule } from '@morrow/time';
import { z } from 'zod';
import { text } from '../document/fields.js';
import { durationText, short } from '../document/words.js';
import type { KeyedBody } from './body.js';

const schema = z.strictObject({
  every: durationSchema.optional().describe('The first round begins at once, and the others this far apart'),
  schedule: scheduleSchema.optional().describe('In place of "every": a round at each tick. It may hold tokens'),
  until: text.optional().describe('A CEL condition that ends it, read after each round and again before the next'),
  times: z.int().min(1).max(1_000_000_000).optional().describe('The most rounds'),
});

/** As it is written, since tokens may keep it from being read. Each of its waits gives the whole description. */
function scheduleText({ every, on, at, timezone }: Schedule): string {
  const parts = [
    every === undefined ? 'on a schedule' : `every ${typeof every === 'object' ? durationText(every) : every}`,
    on !== undefined && `on ${[on].flat().join(', ')}`,
    at !== undefined && `at ${at}`,
    timezone !== undefined && `(${timezone})`,
  ];
  return short(parts.filter(Boolean).join(' '));
}

export const repeat: KeyedBody<z.infer<typeof schema>> = {
  title: 'Repeat',
  hint: 'Run steps again and again, on an interval or a schedule',
  blank: { repeat: { every: '1 hour', times: 3 }, steps: [] },
  schema: schema.describe('"steps" run round after round'),
  holdsSteps: true,
  waits: true,
  compile(location, { every, schedule, until, times }, parts) {
    const inRound = location.seeing('index');
    const here = inRound.at('repeat');
    if ((every === undefined) === (schedule === undefined))
      here.report('conflict', 'A repeat needs exactly one of "every" and "schedule".');
    return {
      kind: 'repeat',
      pace: parts.pace(here, schedule ? { schedule } : { every: every ?? '1 hour' }),
      scheduled: schedule !== undefined,
      until: until === undefined ? undefined : parts.condition(here.at('until'), until),
      times,
      steps: parts.steps(inRound),
    };
  },
  sentence({ every = '', schedule, until, times }) {
    const pace = schedule ? scheduleText(schedule) : `every ${durationText(every)}`;
    const limit =
      times === undefined ? '' : `, ${until === undefined ? '' : 'at most '}${times === 1 ? 'once' : `${times} times`}`;
    return `repeat ${pace}${until === undefined ? '' : ` until ${short(until)}`}${limit}`;
  },
};
