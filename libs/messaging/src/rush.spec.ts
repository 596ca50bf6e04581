import { expect, it } from '@jest/globals';
import { Patience, Rush } from './rush.js';

function isOnAfter(perSecond: number, latenessMs: number, pauseMs = 0) {
  const rush = new Rush();
  for (let n = 0; n <= perSecond; n++) rush.note(latenessMs, (1000 * n) / perSecond);
  return rush.isOn(1000 + pauseMs);
}

it('is a rush only while much work is late', () => {
  expect(isOnAfter(5000, 500)).toBe(true);
  expect([isOnAfter(5000, 100), isOnAfter(300, 60_000), isOnAfter(5000, 500, 500)]).toEqual([false, false, false]);
});

it('is a rush from the first moment of a burst that is seen, and not for long without late work', () => {
  const rush = new Rush();
  rush.begin(1000);
  expect([rush.isOn(1000), rush.isOn(1200), rush.isOn(1250)]).toEqual([true, true, false]);
});

it('is a flood only above 20,000 events a second, which one full request is not', () => {
  const isFloodedAfter = (requests: number, gapMs: number) => {
    const rush = new Rush();
    for (let sent = 1; sent <= requests; sent++) rush.noteEvents(1000, sent * gapMs);
    return rush.isFlooded(requests * gapMs);
  };
  expect([isFloodedAfter(1, 1), isFloodedAfter(50, 100), isFloodedAfter(50, 30)]).toEqual([false, false, true]);
});

it('gives way for five seconds, and then for a third of an endless rush', () => {
  const patience = new Patience(5000);
  const gaveWay = Array.from({ length: 1300 }, (_, turn) => patience.spend(50, turn * 50));
  expect(gaveWay.indexOf(false)).toBe(100);
  expect(gaveWay.slice(100).filter(Boolean).length / 1200).toBeCloseTo(1 / 3);
});
