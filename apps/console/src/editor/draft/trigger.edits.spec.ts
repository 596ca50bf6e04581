import { expect, it } from '@jest/globals';
import { withTriggerKind } from './trigger.edits.js';

it('brings back the events and the period that another kind had no room for, with the edits made meanwhile', () => {
  const all = { all: [{ event: 'a' }, { event: 'b' }], within: '1 day' };
  const single = withTriggerKind(all, 'event', {});
  expect(single.trigger).toEqual({ event: 'a' });
  const scheduled = withTriggerKind({ event: 'c' }, 'schedule', single.kept);
  const back = withTriggerKind({ schedule: { cron: '1 2 * * *' } }, 'all', scheduled.kept);
  expect(back.trigger).toEqual({ all: [{ event: 'c' }, { event: 'b' }], within: '1 day' });
  expect(withTriggerKind(back.trigger, 'schedule', back.kept).trigger).toEqual({ schedule: { cron: '1 2 * * *' } });
});
