/** A whole number below `bound`. */
export type Dice = (bound: number) => number;

/** A valid workflow, and for each action the fewest minutes after the run's start at which it may run. */
export function randomWorkflow(roll: Dice) {
  const soonest = new Map<string, number>();
  let count = 0;
  function list(depth: number, since: number, inside: { later?: boolean; lock?: boolean }) {
    const steps = [];
    let held = since;
    for (let left = 1 + roll(3); left > 0; left--) {
      const step: Record<string, unknown> = { id: `s${count++}` };
      const kinds = [
        'http',
        'http',
        'log',
        'set',
        'delay',
        'waitFor',
        ...(depth < 2 ? ['block', 'loop', 'later', 'repeat'] : []),
      ];
      let kind = roll(40) === 0 ? 'stop' : kinds[roll(kinds.length)];
      if (kind === 'later' && inside.later) kind = 'block';
      const siblings = steps.filter((sibling) => !sibling.later).map(({ id }) => id);
      if (roll(5) === 0) {
        step.needs = [siblings, { any: siblings }, { ended: siblings }][siblings.length ? roll(3) : 0];
        held = since;
      }
      const minutes = 1 + roll(30);
      const timing = { for: `${minutes} minutes`, ...(roll(4) === 0 && { queue: 'shared' }) };
      let at = held;
      if (kind === 'later') [step.later, at] = [timing, Math.max(held, minutes)];
      else if (kind === 'delay' || roll(3) === 0) [step.delay, at] = [timing, held + minutes];
      else if (roll(6) === 0) step.delay = { until: '{{ subject.due }}' };
      if (kind === 'delay') held = at;
      else if (roll(6) === 0) step.if = ['false', 'subject.on', 'event.data.missing'][roll(3)];
      if (kind !== 'delay' && roll(8) === 0) step.notAfter = `${10 + roll(90)} minutes`;
      if (roll(4) === 0) step.onError = 'continue';
      if (!inside.lock && ['http', 'block', 'loop', 'later'].includes(kind) && roll(4) === 0) step.lock = 'only';
      const within = {
        later: inside.later || kind === 'later' || kind === 'repeat',
        lock: inside.lock || Boolean(step.lock),
      };
      if (kind === 'http')
        Object.assign(step, { http: { url: 'https://api.example/' }, retry: { attempts: 3, backoff: '1 min' } });
      if (kind === 'log') step.log = 'text';
      if (kind === 'set') step.set = { on: roll(2) === 0 };
      if (kind === 'stop') step.stop = true;
      if (kind === 'waitFor') step.waitFor = { event: 'reply', match: 'subject', timeout: '20 minutes' };
      if (kind === 'waitFor' && roll(3) === 0) {
        const any = ['reply', 'undo'].map((event) => ({ event, match: 'subject' }));
        step.waitFor = { any, since: step.id, timeout: '20 minutes' };
      }
      if (kind === 'repeat')
        step.repeat = { ...[{ every: '15 minutes' }, { schedule: { cron: '*/20 * * * *' } }][roll(2)], times: 2 };
      if (kind !== 'delay' && roll(8) === 0) step.cap = { key: 'few', limit: 2, per: '1 hour' };
      if (kind === 'loop') step.loop = ['[]', '[1]', '[1, 2, 3]'][roll(3)];
      if (['block', 'loop', 'later', 'repeat'].includes(kind)) step.steps = list(depth + 1, at, within);
      soonest.set(step.id as string, at);
      steps.push(step);
    }
    return steps;
  }
  const document = {
    name: 'w',
    trigger: { event: 'go' },
    ...(roll(2) === 0 && { cancelOn: [{ event: 'undo', match: 'subject' }] }),
    ...[
      { overlap: { policy: ['skip', 'replace'][roll(2)], key: '{{ subject.id }}' } },
      { collect: { key: '{{ subject.id }}', for: '20 minutes', quiet: '10 minutes', max: 3 } },
    ][roll(5)],
    ...(roll(5) === 0 && { limits: { run: '6 hours' } }),
    steps: list(0, 0, {}),
  };
  return { document, soonest };
}
