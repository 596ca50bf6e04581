import { expect, it } from '@jest/globals';
import { Clock } from './clock.js';

it('follows the server closely and from behind, through slow answers and steps both ways', async () => {
  let [monotonic, offset, answerMs] = [0, 1_000_000, 1];
  const readServer = async () => {
    const reading = monotonic + offset;
    monotonic += answerMs;
    return reading;
  };
  const clock = new Clock(readServer, () => monotonic);
  for (const change of [
    () => {},
    () => (answerMs = 900),
    () => ((answerMs = 1), (offset += 5000)),
    () => (offset = 7),
  ]) {
    change();
    await clock.adjust();
    monotonic += 5000;
    expect(monotonic + offset - clock.now()).toBeGreaterThanOrEqual(0);
    expect(monotonic + offset - clock.now()).toBeLessThanOrEqual(3);
    expect(clock.nowAtMost() - monotonic - offset).toBeGreaterThanOrEqual(0);
    expect(clock.nowAtMost() - monotonic - offset).toBeLessThanOrEqual(3);
  }
});

it('knows how late it may be when every answer was slow, until one is prompt', async () => {
  let [monotonic, answerMs] = [0, 40];
  const clock = new Clock(
    async () => (monotonic += answerMs) - answerMs,
    () => monotonic,
  );
  await clock.adjust();
  expect([clock.now(), clock.nowAtMost(), clock.doubtMs]).toEqual([0, 40, 40]);
  answerMs = 1;
  await clock.adjust();
  expect([clock.now(), clock.nowAtMost(), clock.doubtMs]).toEqual([40, 41, 1]);
});
