import type { Standing } from '../messages/batch.js';
import { bytesOf, type Chunk } from '../messages/chunk.js';
import { hashOf } from '../messages/shards.js';
import type { Lane } from './lane.js';

/** A shorter backlog is soon through anyway. */
const LONG_BACKLOG = 1000;
/** A kind with more messages than this in the backlog is what the backlog is made of. */
const RARE = 250;
/** For all workspaces together. A backlog that outgrows it cannot be overtaken. */
const MOST_TIES = 1_000_000;
const MOST_EARLY_BYTES = 1024 * 1024;

/** What has joined a lane since it was last empty. */
interface Contents {
  /** Hashed, which at worst keeps a message in its place. */
  ties: Set<number>;
  kinds: Map<number, number>;
  /** Whether all that have been let past were stored. Commits may be answered in any order. */
  areStored: Promise<boolean>;
}

/**
 * Hands over at once the messages that have nothing to do with the backlog in front of them. Each also keeps its place,
 * where it will be a repeat, so nothing here needs to outlive a crash.
 */
export class Overtaking {
  /** None for a lane with unknown rows, such as those of an earlier process. */
  private readonly contents = new Map<string, Contents>();
  private readonly early = new Map<string, { chunks: Chunk[]; done?: Promise<void> }>();
  private ties = 0;

  constructor(
    private readonly standingOf: (message: unknown) => Standing,
    private readonly consume: (workspace: string, chunks: Chunk[]) => Promise<void>,
  ) {}

  /** For a chunk that is about to join the lane. The answer is to be told whether it was stored. */
  note(
    workspace: string,
    chunk: Chunk,
    lane: Pick<Lane, 'idle' | 'backlog'>,
  ): ((isStored: boolean) => void) | undefined {
    if (lane.idle)
      this.contents.set(workspace, { ties: new Set(), kinds: new Map(), areStored: Promise.resolve(true) });
    const contents = this.contents.get(workspace);
    if (!contents) return undefined;
    const mayPass =
      lane.backlog.count > LONG_BACKLOG && bytesOf(this.early.get(workspace)?.chunks ?? []) < MOST_EARLY_BYTES;
    let messages: unknown[] = [];
    try {
      messages = chunk.messages.filter((message) => this.passes(contents, this.standingOf(message), mayPass));
    } catch {
      // A malformed message. Its consumer sets it aside.
      this.forget(workspace);
    }
    if (this.ties > MOST_TIES) this.forget(workspace);
    if (messages.length === 0) return undefined;
    const bytes = (chunk.bytes * messages.length) / chunk.messages.length;
    let tell: ((isStored: boolean) => void) | undefined;
    const told = new Promise<boolean>((resolve) => (tell = resolve));
    contents.areStored = contents.areStored.then(async (areStored) => {
      const mayGo = areStored && (await told);
      if (mayGo) this.send(workspace, { messages, bytes });
      else this.forget(workspace);
      return mayGo;
    });
    return tell;
  }

  forget(workspace: string): void {
    this.ties -= this.contents.get(workspace)?.ties.size ?? 0;
    this.contents.delete(workspace);
  }

  settled(): Promise<unknown> {
    return Promise.all([...this.early.values()].flatMap(({ done }) => done ?? []));
  }

  private passes({ ties, kinds }: Contents, standing: Standing, mayPass: boolean): boolean {
    const [kind, own] = [hashOf(standing.kind), standing.ties.map(hashOf)];
    const count = kinds.get(kind) ?? 0;
    if (mayPass && count < RARE && !own.some((tie) => ties.has(tie))) return true;
    kinds.set(kind, count + 1);
    this.ties -= ties.size;
    for (const tie of own) ties.add(tie);
    this.ties += ties.size;
    return false;
  }

  /** In order, since they may have ties among themselves. */
  private send(workspace: string, chunk: Chunk): void {
    if (this.early.get(workspace)?.chunks.push(chunk)) return;
    const chunks = [chunk];
    const work = async (): Promise<void> => {
      while (chunks.length > 0) await this.consume(workspace, chunks.splice(0)).catch(() => this.forget(workspace));
      this.early.delete(workspace);
    };
    this.early.set(workspace, { chunks, done: work() });
  }
}
