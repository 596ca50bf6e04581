import { expect, it } from '@jest/globals';
import { behindBacklog } from '../backlog.fixture.js';

const at = (time: string) => Date.parse(`2027-12-${time}:00Z`);

it('follows a named calendar, keeps a cancelled tick away, and still runs by hand after its end', () => {
  const schedule = { every: 'day', at: '09:00', calendar: 'office', dayOff: 'skip', ends: '2027-12-09' };
  const engine = behindBacklog([], '2027-12-05T12:00:00Z');
  const sync = () => engine.apply({ kind: 'syncSchedule', workflow: 'w' });
  const operate = (verb: string) => engine.apply({ kind: 'operateSchedule', workflow: 'w', verb });
  const pending = () => [...engine.timers.values()].map(({ dueAt }) => dueAt);
  function close(changedAt: number, ...days: string[]) {
    const settings = { calendars: { office: { holidays: days.map((day) => `2027-12-${day}`) } } };
    engine.catalog.workspace = { ...engine.catalog.workspace, settings, changedAt };
  }
  close(at('05T12:00'));
  engine.catalog.publish({ name: 'w', trigger: { schedule }, steps: [{ id: 'a', log: 'a' }] }, at('05T12:00'));
  sync();
  expect(pending()).toEqual([at('06T09:00')]);

  operate('cancel');
  close(at('05T12:00'), '07');
  sync();
  expect(pending()).toEqual([at('08T09:00')]);

  // The tick is overdue when the calendar changes again.
  close(at('08T09:01'), '07', '09');
  engine.pass(69 * 60 + 2);
  engine.pass(0);
  expect([engine.said(), pending()]).toEqual([['a'], []]);
  expect([operate('cancel'), operate('run-now')]).toEqual([false, true]);
});

it.each([
  ['moves earlier', { nextAt: at('06T10:00') }, '06T09:00'],
  ['moves later', { nextAt: at('06T08:00'), lastAt: at('05T08:00') }, '06T09:00'],
  ['does not repeat the one that has fired', { nextAt: at('07T08:00'), lastAt: at('06T08:00') }, '07T09:00'],
  ['stays cancelled', { nextAt: at('07T10:00'), dropped: [{ at: at('06T10:00'), reason: 'cancelled' }] }, '07T09:00'],
  [
    'is brought back from a clock change that dropped it',
    { nextAt: at('07T09:00'), lastAt: at('05T09:00') },
    '06T09:00',
  ],
])('under new zone rules, a tick %s', (_, stored, wanted) => {
  const workflow = { trigger: { schedule: { every: 'day', at: '09:00' } }, steps: [{ id: 'a', log: 'a' }] };
  const engine = behindBacklog([workflow], '2027-12-05T12:00:00Z');
  const schedules = engine.store.collections.get('schedules');
  schedules.set('w', JSON.stringify({ ...JSON.parse(schedules.values.get('w')), zoneRules: '2001a', ...stored }));
  engine.apply({ kind: 'syncSchedule', workflow: 'w' });
  expect([...engine.timers.values()]).toMatchObject([{ dueAt: at(wanted) }]);
});
