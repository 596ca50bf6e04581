import { expect, it } from '@jest/globals';
import { flatten, outlineOf, ownerOf } from './outline.js';
import { addStep, idFault, moveStep, removeStep, renameStep } from './step.edits.js';

const workflow = {
  steps: [
    { id: 'find', http: { url: 'https://a.example' } },
    { id: 'later', later: '1 day', steps: [{ id: 'log', log: 'steps.find is {{ steps.find.output.status }}' }] },
    { id: 'both', needs: ['find', 'one'], if: 'steps["find"].status == steps.finder.status', stop: true },
    { id: 'one', needs: { any: ['find'] }, log: '{{ event.data.steps.find }}' },
  ],
};
const step = (id) => flatten(outlineOf(workflow)).find((other) => other.id === id);
const ids = (changed) => flatten(outlineOf(changed)).map(({ id }) => id);

it('adds a step where it was asked for, under an id that no step at any depth has', () => {
  const added = addStep(workflow, { index: 1 }, 'log');
  expect([ids(added.workflow), added.path]).toEqual([
    ['find', 'log_2', 'later', 'log', 'both', 'one'],
    ['steps', 1],
  ]);
  expect(addStep(workflow, { parent: step('later'), index: 0 }, 'stop').path).toEqual(['steps', 1, 'steps', 0]);
});

it('adds a later block last, waiting a minute, and leaves the others in their places', () => {
  expect(addStep(workflow, { index: 0 }, 'later').workflow).toEqual({
    steps: [...workflow.steps, { id: 'later_2', later: '1 minute', steps: [] }],
  });
});

it('moves a block with its steps', () => {
  expect(ids(moveStep(workflow, step('later'), -1))).toEqual(['later', 'log', 'find', 'both', 'one']);
  expect(ids(moveStep(workflow, step('later'), 1))).toEqual(['find', 'both', 'later', 'log', 'one']);
});

it('removes a step from what needed it, without making anything start at once', () => {
  expect(outlineOf(removeStep(workflow, step('find'))).map(({ value }) => value.needs)).toEqual([
    undefined,
    ['one'],
    undefined,
  ]);
});

it('renames a step in needs, tokens and conditions, and nowhere else', () => {
  expect(renameStep(workflow, step('find'), 'look-up')).toEqual({
    steps: [
      { id: 'look-up', http: { url: 'https://a.example' } },
      {
        id: 'later',
        later: '1 day',
        steps: [{ id: 'log', log: 'steps.find is {{ steps["look-up"].output.status }}' }],
      },
      { id: 'both', needs: ['look-up', 'one'], if: 'steps["look-up"].status == steps.finder.status', stop: true },
      { id: 'one', needs: { any: ['look-up'] }, log: '{{ event.data.steps.find }}' },
    ],
  });
});

it('refuses an id that is taken or malformed', () => {
  expect(['find', 'log', 'a b', ''].map((id) => idFault(workflow, step('find'), id)?.slice(0, 7))).toEqual([
    undefined,
    'Another',
    'An id h',
    'An id h',
  ]);
});

it.each([
  ['steps[1].steps[0].log', 'steps[1].steps[0]'],
  ['steps[1].steps', 'steps[1]'],
  ['trigger.schedule.at', 'trigger'],
  ['cancelOn[0].event', 'settings'],
])('mends a problem at %s in the form %s', (path, owner) => {
  expect(ownerOf(path, flatten(outlineOf(workflow)))).toBe(owner);
});
