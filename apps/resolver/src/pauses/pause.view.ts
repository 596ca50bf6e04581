import { isInForce, type Pause, type PauseScope } from '@morrow/engine';
import { formatInstant, type Instant } from '@morrow/time';
import type { PauseView } from './pause.schema.js';
import type { CountedPause } from './pauses.store.js';

const textOf = (at: Instant | undefined): string | undefined => (at === undefined ? undefined : formatInstant(at));

export function scopeView({
  workflow,
  step,
  endpoint,
  endsAt,
}: PauseScope & Pick<Pause, 'endsAt'>): Pick<PauseView, keyof PauseScope | 'all' | 'until'> {
  return { workflow, step, endpoint, all: (workflow ?? endpoint) ? undefined : true, until: textOf(endsAt) };
}

export function pauseView(pause: CountedPause, now: Instant): PauseView {
  const { id, reason, createdAt, perSecond, held, oldestDueAt } = pause;
  return {
    id,
    ...scopeView(pause),
    status: isInForce(pause, now) ? 'paused' : held > 0 ? 'releasing' : 'ended',
    reason,
    createdAt: formatInstant(createdAt),
    perSecond,
    held,
    oldestDueAt: textOf(oldestDueAt),
  };
}
