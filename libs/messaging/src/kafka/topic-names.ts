import { DEFAULT_WORKSPACE, type Topic } from '@morrow/contracts';
import type { SourceTopic } from '../messages/batch.js';
import { TOPICS } from '../messages/chunk.js';

/** `events` are the public topics. Nobody reads `clock`, which is written to learn the brokers' time. */
export type TopicKind = 'inner' | 'events' | 'clock';

/** A topic as one consumer group reads it. */
export interface Feed {
  group: string;
  topic: string;
}

/** Each of Morrow's own topics has one group, of the same name. */
export const ownFeed = (name: string): Feed => ({ group: name, topic: name });

export class TopicNames {
  constructor(private readonly prefix: string) {}

  inner(topic: Topic): string {
    return `${this.prefix}.${topic}`;
  }

  events(workspace: string): string {
    return `${this.prefix}.events${workspace === DEFAULT_WORKSPACE ? '' : `.${workspace}`}`;
  }

  feedOf({ workspace, source, since, topic }: Omit<SourceTopic, 'from'>): Feed {
    return { group: `${this.prefix}.source.${workspace}.${source}.${since}`, topic };
  }

  get clock(): string {
    return `${this.prefix}.clock`;
  }

  /** Those without which nothing works. A fault of any other is its workspace's alone. */
  get needed(): string[] {
    return [this.events(DEFAULT_WORKSPACE), ...TOPICS.map((topic) => this.inner(topic))];
  }

  /** All that Morrow reads, with these workspaces. */
  all(workspaces: readonly string[]): Set<string> {
    return new Set([...this.needed, ...workspaces.map((workspace) => this.events(workspace))]);
  }

  /** Without the prefix. */
  short(name: string): string {
    return name.slice(this.prefix.length + 1);
  }

  /** Nothing for a topic that is not Morrow's. */
  kindOf(name: string): TopicKind | undefined {
    if (`${name}.`.startsWith(`${this.events(DEFAULT_WORKSPACE)}.`)) return 'events';
    if (name === this.clock) return 'clock';
    return this.needed.includes(name) ? 'inner' : undefined;
  }
}
