import type { Topic } from '@morrow/contracts';
import type { Bus } from '@morrow/messaging';
import { Problem } from './problem.js';

/** For a request that must come after all that its workspace now has in the topic. It is refused if that takes too long. */
export async function awaitBacklog(bus: Bus, topic: Topic, workspace: string, withinMs: number): Promise<void> {
  if (await bus.caughtUp(topic, workspace, AbortSignal.timeout(withinMs))) return;
  throw new Problem(503, 'unavailable', 'Morrow is working through a backlog. Send the request again.');
}
