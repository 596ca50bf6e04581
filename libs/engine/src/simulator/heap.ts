interface Place<Item> {
  at: number;
  rank: number;
  item: Item;
}

const LAST = 2 ** 40;

const isBefore = <Item>(a: Place<Item>, b: Place<Item>): boolean => (a.at - b.at || a.rank - b.rank) < 0;

/** Items by an instant, and at one instant in the order in which they came. */
export class Heap<Item> {
  private readonly places: Place<Item>[] = [];
  private count = 0;

  get size(): number {
    return this.places.length;
  }

  get first(): Readonly<Place<Item>> | undefined {
    return this.places[0];
  }

  get items(): Item[] {
    return this.places.toSorted((a, b) => a.at - b.at || a.rank - b.rank).map(({ item }) => item);
  }

  /** `goesLast`: behind all at its instant that do not say so. */
  add(item: Item, at = 0, goesLast = false): void {
    const { places } = this;
    const place = { at, rank: this.count++ + (goesLast ? LAST : 0), item };
    let index = places.length;
    for (let parent = places[(index - 1) >> 1]; parent && isBefore(place, parent); parent = places[(index - 1) >> 1]) {
      places[index] = parent;
      index = (index - 1) >> 1;
    }
    places[index] = place;
  }

  take(): Item | undefined {
    const { places, first } = this;
    const place = places.pop();
    if (!place || places.length === 0) return first?.item;
    let index = 0;
    for (;;) {
      const [left, right] = [places[2 * index + 1], places[2 * index + 2]];
      const child = left && right && isBefore(right, left) ? right : left;
      if (!child || !isBefore(child, place)) break;
      places[index] = child;
      index = 2 * index + (child === left ? 1 : 2);
    }
    places[index] = place;
    return first?.item;
  }
}
