import { isTransient } from '@morrow/database';
import { TooMuchWork } from '../errors.js';

/** Together they let about a dozen parts succeed for each that is too large. */
const MARGIN = 0.7;
const GROWTH = 1.03;

export interface Parts<Item> {
  /** `load` is how full the part is, up to 1. */
  work(part: Item[], load: number): Promise<unknown>;
  /** For an item that fails alone. Without it, the first failure ends the list. */
  onFault?(item: Item, error: unknown): unknown;
}

/** Works through a list in order, in parts that fit a transaction. It learns each workspace's size from `TooMuchWork`. */
export class Splitter {
  private readonly sizes = new Map<string, number>();

  constructor(private readonly most: number) {}

  /** A part that fails is halved until the item at fault is alone. An outage is left to the caller. */
  async run<Item>(workspace: string, items: readonly Item[], parts: Parts<Item>, most = this.most): Promise<void> {
    for (let at = 0; at < items.length;) {
      const size = this.sizes.get(workspace) ?? this.most;
      const part = items.slice(at, at + Math.min(size, most));
      try {
        await parts.work(part, part.length / size);
        if (size * GROWTH < this.most) this.sizes.set(workspace, size * GROWTH);
        else this.sizes.delete(workspace);
      } catch (error) {
        if (error instanceof TooMuchWork && part.length > 1) {
          this.sizes.set(workspace, Math.max(1, Math.min(error.fitted, part.length - 1) * MARGIN));
          continue;
        }
        if (!parts.onFault || isTransient(error)) throw error;
        if (part.length > 1) await this.run(workspace, part, parts, Math.ceil(part.length / 2));
        else await parts.onFault(part[0] as Item, error);
      }
      at += part.length;
    }
  }
}
