import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Catalog, type CatalogView } from '@morrow/catalog';
import { Bus, type SourceReading, type SourceTopic } from '@morrow/messaging';
import { Loops, type Loop } from '@morrow/service';
import { Registry } from '@morrow/sources';
import type { Instant } from '@morrow/time';
import type { SourceDocument } from '@morrow/workflow';

const INTERVAL_MS = 1000;

function topicOf(workspace: string, { source, kafka }: SourceDocument, since: Instant): SourceTopic | undefined {
  return kafka && { workspace, source, since, topic: kafka.topic, from: kafka.from ?? 'latest' };
}

/** Keeps this replica reading the topic of every source, for as long as its workspace may. */
@Injectable()
export class SourceTopicsService implements OnApplicationBootstrap {
  private loop?: Loop;

  constructor(
    private readonly catalog: Catalog,
    private readonly bus: Bus,
    private readonly loops: Loops,
    private readonly registry: Registry,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.bus.hasKafka) return;
    this.loop = this.loops.start('source-topics', async () => {
      const view = await this.catalog.read();
      this.bus.readSources([...view.sources.keys()].flatMap((workspace) => this.readingsOf(view, workspace)));
      return INTERVAL_MS;
    });
  }

  /** Resolves once every record that is written from then on is sure to be read. */
  async offer(workspace: string, document: SourceDocument, since: Instant): Promise<void> {
    const topic = topicOf(workspace, document, since);
    if (topic) await this.bus.placeSource(topic);
    this.loop?.wake();
  }

  private readingsOf(view: CatalogView, workspace: string): SourceReading[] {
    return [...(view.sources.get(workspace)?.values() ?? [])].flatMap(({ source, since }): SourceReading | [] => {
      const topic = topicOf(workspace, source.document, since);
      if (!topic) return [];
      return {
        ...topic,
        objection: this.catalog.objectionTo(view, workspace, source.name),
        prepare: (records) =>
          source.prepare(
            records.map(({ value: body, key }) => ({ body, key })),
            this.registry,
          ),
      };
    });
  }
}
