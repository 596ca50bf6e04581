import type { Topic } from '@morrow/contracts';
import type { Bus } from '@morrow/messaging';

/** Whether everything sent to the topics was handled, one topic after the other, before the deadline. */
export async function caughtUp(bus: Bus, topics: readonly Topic[], deadline: AbortSignal): Promise<boolean> {
  try {
    for (const topic of topics) await bus.drained(topic, deadline);
    return true;
  } catch (error) {
    if (deadline.aborted) return false;
    throw error;
  }
}
