import { logFinding, type Finding } from '@morrow/contracts';
import type { BusLogger } from '../logger.js';
import { TopicRefused, type TopicAdmin } from './topic.admin.js';

/** How long added partitions and changed settings may go unnoticed. */
export const METADATA_AGE_MS = 30_000;

/** What this process knows of the topics that it uses. */
export class Topics {
  private readonly known = new Map<string, { partitions: Promise<number>; askedAt: number }>();
  private readonly findings = new Map<string, Finding[]>();

  constructor(
    private readonly admin: TopicAdmin,
    private readonly logger: BusLogger,
    private readonly onRepartition: () => Promise<void>,
  ) {}

  /** What Morrow could not work with when it last looked. */
  faultOf(name: string): string | undefined {
    const failed = this.findings.get(name)?.filter(({ status }) => status === 'failed');
    return failed?.map(({ check, detail }) => `${check}: ${detail}`).join('\n') || undefined;
  }

  /** Creates the topic if it is missing. Once the count is known, callers never wait for it to be read again. */
  partitionCount(name: string): Promise<number> {
    const known = this.known.get(name);
    if (!known) return this.recount(name);
    if (performance.now() - known.askedAt > METADATA_AGE_MS) {
      known.askedAt = performance.now();
      this.recount(name).catch(() => undefined);
    }
    return known.partitions;
  }

  recount(name: string): Promise<number> {
    const before = this.known.get(name);
    const asked = { partitions: this.ensure(name), askedAt: performance.now() };
    if (!before) this.known.set(name, asked);
    return asked.partitions.then(
      async (count) => {
        this.known.set(name, asked);
        if (before && count !== (await before.partitions.catch(() => count))) await this.onRepartition();
        return count;
      },
      (error: unknown) => {
        if (this.known.get(name) === asked) this.known.delete(name);
        throw error;
      },
    );
  }

  private async ensure(name: string): Promise<number> {
    const { partitions, findings } = await this.admin.inspect(name, { repair: true });
    for (const finding of findings) {
      const isKnown = this.findings.get(name)?.some(({ detail }) => detail === finding.detail);
      if (!isKnown) logFinding(this.logger, finding);
    }
    this.findings.set(name, findings);
    if (partitions === undefined) throw new TopicRefused(this.faultOf(name));
    return partitions;
  }
}
