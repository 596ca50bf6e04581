import { differences, linesOf } from './difference.js';

const lines = (before, after) => differences(before, after).flatMap(linesOf);
const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id, log: id }));

it.each([
  ['the order of keys', { x: 1, y: 2 }, { y: 2, x: 1 }, []],
  ['a member that becomes null', { x: 1 }, { x: null }, ['- x: 1', '+ x: null']],
  ['a step at the end', { steps: [a] }, { steps: [a, b] }, ['+ steps[b]: {"id":"b","log":"b"}']],
  ['a step that is gone', { steps: [a, b] }, { steps: [b] }, ['- steps[a]: {"id":"a","log":"a"}']],
  [
    'a step in between',
    { steps: [a, c] },
    { steps: [a, b, c] },
    ['+ steps[b]: {"id":"b","log":"b"}', '- order of steps: ["a","c"]', '+ order of steps: ["a","b","c"]'],
  ],
  [
    'swapped steps',
    { steps: [a, b] },
    { steps: [b, a] },
    ['- order of steps: ["a","b"]', '+ order of steps: ["b","a"]'],
  ],
  ['items with one id', { x: [a, a] }, { x: [{ ...a, log: 1 }, a] }, ['- x[0].log: "a"', '+ x[0].log: 1']],
  ['a long text', { t: 'a\nb\nc' }, { t: 'a\nB\nc' }, ['- t, line 2: b', '+ t, line 2: B']],
  ['a text by itself', 'a\nb', 'a\nB', ['- line 2: b', '+ line 2: B']],
  ['equal lists', { x: [1, [], a] }, { x: [1, [], { ...a }] }, []],
  ['a repeated line', { t: 'a\na' }, { t: 'a\na\na' }, ['+ t, line 3: a']],
])('shows %s', (_, before, after, expected) => expect(lines(before, after)).toEqual(expected));
