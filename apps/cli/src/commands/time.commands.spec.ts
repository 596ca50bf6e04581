import { afterEach, expect, it, jest } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { nextCommand } from './next.command.js';
import { whenCommand } from './when.command.js';

const log = jest.spyOn(console, 'log').mockImplementation(() => {});
const printed = () => log.mock.calls.join('\n');
afterEach(() => void log.mockClear());

async function run(line: string): Promise<string> {
  const [name, ...words] = [...line.matchAll(/"(.*?)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  await (name === 'when' ? whenCommand : nextCommand).parseAsync(words, { from: 'user' });
  return printed();
}

const transcripts = [...readFileSync('docs/timing.md', 'utf8').matchAll(/^\$ morrow (.*)\n([^`]*)\n```/gm)];

it.each(transcripts.map(([, line, output]) => [line, output]))(
  'prints what the manual shows for %s',
  async (line, output) => {
    expect(await run(line)).toBe(output);
  },
);

it('prints JSON for programs, from unquoted words', async () => {
  const answer = JSON.parse(await run('when next friday 1pm --now 2027-03-01T12:00:00Z --json'));
  expect(answer).toMatchObject({ at: '2027-03-05T13:00:00Z', notes: [] });
});

it.each(['"0 9 1 3 mon"', '"1 day"', 'FREQ=DAILY'])('tells what kind of schedule %s is', async (text) => {
  const answer = JSON.parse(await run(`next ${text} --starts "2027-03-01 09:00" --after 2027-01-01T00:00:00Z --json`));
  expect(answer.occurrences[0].at).toBe('2027-03-01T09:00:00Z');
});

it('fails with the cause, and gives a program its code', async () => {
  await expect(run('next "0 9 30 2 *" --json')).rejects.toThrow('can never occur');
  expect(JSON.parse(printed())).toMatchObject({ code: 'bad_schedule' });
  await expect(run('when tomorrow --now yesterday')).rejects.toThrow('--now takes an RFC 3339 instant');
});
