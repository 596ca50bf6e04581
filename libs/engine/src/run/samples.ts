import type { Answered, TestSamples } from '@morrow/contracts';
import { parseJson, type JsonObject } from '@morrow/json';
import { outputOf } from './actions/outcomes.js';
import type { RunEdit } from './run-edit.js';

export const samplesOf = ({ runStart: { definition } }: RunEdit): TestSamples | undefined =>
  definition?.kind === 'test' ? definition.samples : undefined;

export const sampleAnswer = (edit: RunEdit, id: string): Answered | undefined =>
  samplesOf(edit)?.answers.find(([step]) => step === id)?.[1];

/** The steps that a test of one step leaves out, as if they had had their sample answers. */
export const sampleSteps = (edit: RunEdit): [string, JsonObject][] =>
  (samplesOf(edit)?.answers ?? [])
    .filter(([id]) => !edit.workflow.stepsById.has(id))
    .map(([id, answer]) => [id, { status: 'completed', output: parseJson(outputOf(answer) ?? 'null') }]);
