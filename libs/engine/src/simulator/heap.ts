interface Place<Item> {
  at: number;
  rank: number;
  count: number;
  item: Item;
}

const compare = <Item>(a: Place<Item>, b: Place<Item>): number => a.at - b.at || a.rank - b.rank || a.count - b.count;
const isBefore = <Item>(a: Place<Item>, b: Place<Item>): boolean => compare(a, b) < 0;

/** Items by instant, then by rank, then in the order in which they came. */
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
    return this.places.toSorted(compare).map(({ item }) => item);
  }

  add(item: Item, at = 0, rank = 0): void {
    const { places } = this;
    const place = { at, rank, count: this.count++, item };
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
