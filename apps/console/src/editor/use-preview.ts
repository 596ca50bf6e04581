import { useDebouncedValue } from '@mantine/hooks';
import { type AnswerOf, type InputOf, parseJson, type Route, stringifyJson } from '@morrow/client';
import { useApi } from '../api/reading.js';

const PAUSE_MS = 250;

export interface Preview<Answer> {
  data?: Answer;
  error: Error | null;
  /** Whether this answers the present input, and not the one before the last keystrokes. */
  isCurrent: boolean;
}

/** Asks once typing pauses, and keeps the last answer on show meanwhile. Without an input it asks nothing. */
export function usePreview<R extends Route>(route: R, input: InputOf<R> | undefined): Preview<AnswerOf<R>> {
  const text = stringifyJson(input);
  const [asked] = useDebouncedValue(text, PAUSE_MS);
  const enabled = input !== undefined && asked !== 'null';
  const result = useApi(route, parseJson(asked) as InputOf<R>, { enabled, keepPrevious: true });
  if (!enabled) return { error: null, isCurrent: input === undefined };
  const isCurrent = asked === text && !result.isPlaceholderData && !result.isPending;
  return { data: result.error ? undefined : result.data, error: result.error, isCurrent };
}
