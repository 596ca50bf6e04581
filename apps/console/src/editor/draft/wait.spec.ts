import { expect, it } from '@jest/globals';
import { outlineOf } from './outline.js';
import { stepSentence } from './sentence.js';
import { amountOf, durationOf, modeOf, reshaped, timingOf, writtenOf } from './wait.js';

it.each([
  ['7 days', 'duration'],
  [{}, 'duration'],
  [{ for: { amount: 2, unit: 'business days' } }, 'duration'],
  [{ amount: 2 }, 'duration'],
  ['1h30m', 'phrase'],
  ['{{ event.data.n }} days', 'phrase'],
  [{ until: '2027-03-15 09:00' }, 'date'],
  [{ until: '2027-03-15' }, 'date'],
  [{ until: '2027-03-15T09:00:00Z' }, 'phrase'],
  [{ until: 'next Friday' }, 'phrase'],
])('opens %j in the mode %s', (written, mode) => expect(modeOf(timingOf(written))).toBe(mode));

it('keeps an amount as it is being typed', () => {
  for (const amount of ['', '1', '1.', '1,5', '10']) {
    expect(amountOf(durationOf(amount, 'business days'))).toEqual({ amount, unit: 'business days' });
  }
});

it('leaves nothing in force that a shape does not show, and brings it back with what was typed meanwhile', () => {
  const queued = { for: '1 day', from: 'run', queue: true, jitter: '1h' };
  const date = reshaped(queued, { from: 'duration', to: 'date', fresh: '2027-01-02' }, {});
  expect(date.timing).toEqual({ until: '2027-01-02', jitter: '1h' });
  const edited = { ...date.timing, ifPast: 'skip', window: { from: '09:00' } };
  const back = reshaped(edited, { from: 'date', to: 'duration', fresh: '1 minute' }, date.kept);
  expect(back.timing).toEqual({ ...queued, window: { from: '09:00' } });
  expect(reshaped(back.timing, { from: 'duration', to: 'date', fresh: '' }, back.kept).timing).toEqual(edited);
});

it('writes a plain length as it was written', () => {
  expect(writtenOf({ for: '2 days' }, '1 day')).toBe('2 days');
  expect(writtenOf({ for: '2 days' }, { for: '1 day' })).toEqual({ for: '2 days' });
});

it.each([
  [{ later: '7 days', steps: [] }, 'Wait 7 days after the run starts'],
  [{ later: { for: '7 days', from: 'step' } }, 'Wait 7 days'],
  [{ delay: { for: '1 hour', from: 'run' }, log: 'Hi' }, 'Wait 1 hour after the run starts, then log “Hi”'],
  [{ http: { url: 'https://user:password@a.example/b?key=1' } }, 'Send a POST request to a.example/b'],
  [{ http: null }, 'Send a POST request to …'],
  ['not a step', 'Do nothing yet'],
])('words %j', (step, sentence) => expect(outlineOf({ steps: [step] }).map(stepSentence)).toEqual([sentence]));
