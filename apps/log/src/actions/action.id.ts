import { isId } from '@morrow/contracts';
import { keyText, Problem } from '@morrow/service';

export const noSuchAction = (): Problem => new Problem(404, 'not_found', 'The log has no such action.');

/** An action's id is its run's id, a dot and its step's key. */
export function readActionId(id: string): { run: string; key: string } {
  const [run = '', ...rest] = id.split('.');
  if (!isId(run.toLowerCase()) || !rest.length || rest.some((part) => !keyText.safeParse(part).success))
    throw noSuchAction();
  return { run: run.toLowerCase(), key: rest.join('.') };
}
