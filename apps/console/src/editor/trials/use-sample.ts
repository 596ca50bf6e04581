import { useEffect, useMemo, useState } from 'react';
import { useApi } from '../../api/reading.js';
import { guessSample } from './guess.js';
import { givenSamples, type Sample, triggerTypes } from './sample.js';

/** The parts that nobody has given go on following the draft. A subject that is stored has its own attributes. */
export function useSample(name: string, workflow: unknown): [Sample, (change: Partial<Sample>) => void] {
  const [openedAt] = useState(Date.now);
  const [given, setGiven] = useState(givenSamples.get(name) ?? {});
  useEffect(() => void givenSamples.delete(name), [name]);
  const guessed = useMemo(() => guessSample(workflow, openedAt), [workflow, openedAt]);
  const id = given.subject?.trim() ?? '';
  const stored = useApi('GET /v1/subjects/{id}', { params: { id } }, { enabled: !!id && !given.attributes }).data;
  const types = triggerTypes(workflow);
  const sample = {
    ...guessed,
    ...given,
    attributes: given.attributes ?? stored ?? guessed.attributes,
    type: types.find((type) => type === given.type) ?? types[0],
    responses: Object.fromEntries(
      Object.entries(guessed.responses).map(([step, answer]) => [step, given.responses?.[step] ?? answer]),
    ),
  };
  const change = (part: Partial<Sample>): void =>
    setGiven((old) => ({
      ...old,
      ...part,
      responses: { ...old.responses, ...part.responses },
      items: { ...old.items, ...part.items },
    }));
  return [sample, change];
}
