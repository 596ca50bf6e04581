import { type Morrow, ProblemError } from '@morrow/client';
import { useAct } from '../api/acting.js';
import { askToAct, type Change } from '../components/confirm.js';
import { counted } from '../components/format.js';

const are = (count: number, noun: string): string =>
  count === 0 ? `No ${noun} is` : `${counted(count, noun)} ${count === 1 ? 'is' : 'are'}`;

/** Deletes the workflow as it was when the question was asked. */
export const deleting = (name: string, onDeleted?: () => void): Change<void> => ({
  ask: {
    title: `Delete ${name}?`,
    body: 'Its draft and versions are deleted and its unfinished runs cancelled. Its log stays. This cannot be undone.',
    label: 'Delete workflow',
    danger: true,
  },
  async plan(client) {
    const params = { name };
    const { answer, etag } = await client.tagged('GET /v1/workflows/{name}', { params });
    const unfinished = answer.waitingRuns.reduce((sum, { count }) => sum + count, 0);
    async function act(deleter: Morrow): Promise<void> {
      await deleter.request('DELETE /v1/workflows/{name}', { params, ifMatch: etag }).catch((error: unknown) => {
        const hasChanged = error instanceof ProblemError && error.status === 412;
        throw hasChanged ? new Error('Somebody else has changed it meanwhile, so it was not deleted.') : error;
      });
      onDeleted?.();
    }
    return { reach: `${are(unfinished, 'run')} unfinished now.`, act };
  },
  done: `Deleted ${name}.`,
});

const SWITCHING_OFF = {
  workflow: 'While it is off no run starts, and the steps that fall due are skipped for good. A pause would hold them.',
  step: 'This takes effect at once, in every version. Runs that reach the step while it is off skip it for good.',
};

/** The switch of a workflow, or of one of its steps. It asks before it switches off what `isLive`. */
export function useSwitch(name: string, step?: string): (enabled: boolean, isLive?: boolean) => void {
  async function turn(client: Morrow, enabled: boolean): Promise<string> {
    const body = { enabled };
    if (step === undefined) await client.request('PUT /v1/workflows/{name}/enabled', { params: { name }, body });
    else await client.request('PUT /v1/workflows/{name}/steps/{id}/enabled', { params: { name, id: step }, body });
    return `${step ?? name} is ${enabled ? 'on' : 'off'}${step === undefined ? '' : ' in every version'}.`;
  }
  const atOnce = useAct(turn, { done: (outcome) => outcome });
  return (enabled, isLive = true) => {
    if (enabled || !isLive) return atOnce.mutate(enabled);
    const body = SWITCHING_OFF[step === undefined ? 'workflow' : 'step'];
    askToAct({
      ask: { title: `Switch ${step ?? name} off?`, body, label: 'Switch off', danger: true },
      async plan(client) {
        const { waiting, steps } = await client.request('GET /v1/waits/forecast', {
          query: { workflow: name, hours: 1 },
        });
        const count = step === undefined ? waiting : (steps?.find((other) => other.step === step)?.count ?? 0);
        const reach = `${are(count, 'wait')} under way ${step === undefined ? 'in it' : 'at this very step'} now.`;
        return { reach, act: (switcher) => turn(switcher, false) };
      },
      done: (outcome) => outcome,
    });
  };
}
