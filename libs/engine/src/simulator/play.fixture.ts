import { simulate } from './simulate.js';

const START = Date.parse('2027-06-07T10:00:00Z');

/** Minutes after Monday 2027-06-07 10:00 UTC. */
export const at = (minutes: number) => new Date(START + minutes * 60_000).toISOString();
export const log = (id: string, more = {}) => ({ id, log: id, ...more });
export const hook = (id: string, more = {}) => ({ id, http: { url: 'https://api.example/x' }, ...more });
export const pause = (id: string, minutes: number, more = {}) => ({
  id,
  delay: { for: `${minutes} minutes`, ...more },
});
export const event = (minutes: number, type = 'go', data = {}, subject = 'u1') => ({
  at: at(minutes),
  event: { type, subject, data },
});
export const subject = (minutes: number, attributes: object, id = 'u1') => ({
  at: at(minutes),
  subject: { id, attributes },
});

/**
 * Plays the workflow `w`, which the event `go` starts. `actions` reads like `step@minute`, and each of `runs` maps
 * `run` and every step to its status and note codes.
 */
export function play(workflow: object, timeline: object[] = [event(0)], more = {}) {
  const workflows = [{ name: 'w', trigger: { event: 'go' }, ...workflow }];
  const played = simulate({ start: at(-60), end: at(100 * 24 * 60), workflows, timeline, ...more });
  if (!played.ok) throw new Error(JSON.stringify(played.errors));
  const { actions, runs } = played.simulation;
  const told = ({ status, notes }) => [status, ...notes.map(({ code }) => code)].join(' ');
  return {
    actions: actions.map((action) => `${action.step}@${(Date.parse(action.at) - START) / 60_000}`),
    requests: actions.map(({ request }) => request),
    runs: runs.map((run) => ({
      run: told(run),
      ...Object.fromEntries(
        run.steps.map((step) => [step.id + (step.index === undefined ? '' : `#${step.index}`), told(step)]),
      ),
    })),
    simulation: played.simulation,
  };
}
