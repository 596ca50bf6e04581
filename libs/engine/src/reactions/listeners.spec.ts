import { describe, expect, it } from '@jest/globals';
import { at, event, log, pause, play, subject } from '../simulator/play.fixture.js';

describe('following a subject', () => {
  const steps = (more = {}) => [{ id: 'p', delay: { until: '{{ subject.visit }}', ...more } }, log('a')];
  const booked = [subject(0, { visit: at(60) }), event(0)];

  it('moves on morrow.subject.updated, and says so', () => {
    const { actions, runs } = play({ steps: steps() }, [
      ...booked,
      event(1, 'morrow.subject.updated', { visit: at(30) }),
    ]);
    expect([actions, runs[0].p]).toEqual([['a@30'], 'completed moved']);
  });

  it.each([
    ['run', ['a@20'], 'completed already_passed moved'],
    ['skip', [], 'skipped already_passed'],
    ['fail', [], 'failed already_passed'],
  ])('applies ifPast: %s to a move into the past', (ifPast, wanted, told) => {
    const { actions, runs } = play({ steps: steps({ ifPast }) }, [...booked, subject(20, { visit: at(10) })]);
    expect([actions, runs[0].p]).toEqual([wanted, told]);
  });

  it('waits for a date that is taken away to come back, and never runs without it', () => {
    expect(play({ steps: steps() }, [...booked, subject(1, {}), subject(2, { visit: at(90) })]).actions).toEqual([
      'a@90',
    ]);
    expect(play({ steps: steps() }, [...booked, subject(1, {})]).runs).toMatchObject([
      { p: 'failed not_moved missing_value' },
    ]);
  });

  it('keeps the length of a for, and moves with its zone', () => {
    const delay = { for: '{{ subject.days }} days', at: '12:00', timezone: '{{ subject.zone }}' };
    const timeline = [subject(0, { days: 1, zone: 'UTC' }), event(0), subject(1, { days: 5, zone: '+02:00' })];
    expect(play({ steps: [log('a', { delay })] }, timeline).actions).toEqual([`a@${24 * 60}`]);
  });

  it('stops once the wait is rescheduled', () => {
    const reschedule = { at: at(1), reschedule: { workflow: 'w', step: 'p', until: at(45) } };
    expect(play({ steps: steps() }, [...booked, reschedule, subject(2, { visit: at(90) })]).actions).toEqual(['a@45']);
  });

  it('moves more waits than fit in a page', () => {
    const loop = [{ id: 'each', loop: 'event.data.items', steps: steps() }];
    const timeline = [booked[0], event(0, 'go', { items: Array(450).fill(0) }), subject(1, { visit: at(30) })];
    expect(play({ steps: loop }, timeline).actions).toEqual(Array(450).fill('a@30'));
  });
});

describe('cancelOn', () => {
  const steps = [pause('p', 60), log('a')];
  const statuses = (cancelOn, timeline) => play({ cancelOn, steps }, timeline).runs.map(({ run }) => run.split(' ')[0]);

  it('never cancels the run that the event starts, nor a later one', () => {
    expect(statuses([{ event: 'go', match: 'subject' }], [event(0), event(0)])).toEqual(['cancelled', 'completed']);
    expect(statuses([{ event: 'stop', match: 'subject' }], [event(0, 'stop'), event(0)])).toEqual(['completed']);
  });

  it('compares as text, and matches nothing with a missing value', () => {
    const cancelOn = [{ event: 'stop', match: { path: 'data.ref', equals: '{{ event.data.id }}' } }];
    const timeline = [event(0, 'go', { id: 7 }), event(0), event(1, 'stop', { ref: '7' }), event(1, 'stop')];
    expect(statuses(cancelOn, timeline)).toEqual(['cancelled', 'completed']);
  });

  it('says so when nothing can match', () => {
    const cancelOn = [
      { event: 'stop', match: 'data.id' },
      { event: 'halt', match: { path: 'subject', equals: '{{ event.data.who }}' } },
    ];
    expect(play({ cancelOn, steps }).simulation.runs[0].notes).toEqual([
      { code: 'nothing_to_match', message: 'No event stop can cancel this run. The starting event has no data.id.' },
      { code: 'nothing_to_match', message: expect.stringMatching(/^No event halt .*event\.data\.who/) },
    ]);
  });

  it.each([
    ['data["issue key"]', (value) => ({ 'issue key': value })],
    ["data['a.b'][0].c", (value) => ({ 'a.b': [{ c: value }], a: { b: [{ c: 'same' }] } })],
    ['data.a[ "say \\"[1]\\"" ]', (value) => ({ a: { 'say "[1]"': value } })],
  ])('matches on %s', (match, data) => {
    const timeline = [event(0, 'go', data('A')), event(0, 'go', data('B')), event(1, 'stop', data('A'))];
    expect(statuses([{ event: 'stop', match }], timeline)).toEqual(['cancelled', 'completed']);
  });

  it('gives its condition the incoming event', () => {
    const cancelOn = [{ event: 'stop', match: 'subject', if: 'incoming.data.amount >= event.data.total' }];
    const timeline = [event(0, 'go', { total: 5 }), event(0, 'go', { total: 9 }), event(1, 'stop', { amount: 6 })];
    expect(statuses(cancelOn, timeline)).toEqual(['cancelled', 'completed']);
  });

  it('still reaches the runs of an old version', () => {
    const publish = { at: at(1), publish: { name: 'w', trigger: { event: 'go' }, steps } };
    expect(statuses([{ event: 'stop', match: 'subject' }], [event(0), publish, event(2, 'stop')])).toEqual([
      'cancelled',
    ]);
  });

  it('wins over overdue waits when the runs and the cancel are all in the backlog, however many', () => {
    const timeline = [{ at: at(-1), outage: '1 day' }, ...Array(450).fill(event(0)), event(30, 'stop')];
    expect(statuses([{ event: 'stop', match: 'subject' }], timeline)).toEqual(Array(450).fill('cancelled'));
  });
});

describe('waitFor', () => {
  const reply = (id: string, more = {}) => ({
    id,
    waitFor: { event: 'done', match: 'subject', timeout: '1 hour', ...more },
  });
  const tell = (id: string) => ({ id: `${id}Told`, log: `{{ steps.${id}.output.event.data.n | default: 'none' }}` });

  it('spends an event on one waitFor, oldest first', () => {
    const steps = [pause('p', 5), reply('one'), reply('two'), reply('three'), tell('one'), tell('two'), tell('three')];
    expect(play({ steps }, [event(0), event(1, 'done', { n: 1 }), event(2, 'done', { n: 2 })]).requests).toEqual([
      '1',
      '2',
      'none',
    ]);
  });

  it('passes over events from before the run and those that fail its condition', () => {
    const steps = [reply('one', { if: 'incoming.data.n != 2' }), tell('one')];
    const timeline = [event(0, 'done', { n: 1 }), event(0), event(1, 'done', { n: 2 }), event(2, 'done', { n: 3 })];
    expect(play({ steps }, timeline).requests).toEqual(['3']);
  });

  it.each([
    [59, '1'],
    [61, 'none'],
  ])('goes by when an event in the backlog was accepted: minute %d', (minute, told) => {
    const timeline = [event(0), { at: at(1), outage: '1 day' }, event(minute, 'done', { n: 1 })];
    expect(play({ steps: [reply('one'), tell('one')] }, timeline).requests).toEqual([told]);
  });

  it('keeps its time-out in a test run', () => {
    expect(play({ steps: [pause('p', 5), reply('one'), log('a')] }, [{ ...event(0), test: true }]).actions).toEqual([
      'a@60',
    ]);
  });
});
