import { randomBytes } from 'node:crypto';

/** Outbox ids: the instant, a counter, and a random mark of the process. One process's ids only ever rise. */
export class RowIds {
  private readonly mark = randomBytes(8).toString('hex');
  private at = 0;
  private sequence = 0;

  next(now: number): string {
    if (now > this.at || this.sequence === 0xffff) {
      this.at = Math.max(now, this.at + 1);
      this.sequence = 0;
    } else {
      this.sequence += 1;
    }
    return format(this.at, this.sequence, this.mark);
  }

  /** Makes every later id sort after this one, even if the clock has been set back since it was made. */
  follow(id: string): void {
    this.next(instantOf(id) + 1);
  }
}

/** Sorts before every id made from that instant on, and after all earlier ones. */
export const idAt = (instant: number): string => format(instant, 0, '0'.repeat(16));

export const instantOf = (id: string): number => parseInt(id.slice(0, 8) + id.slice(9, 13), 16);

function format(at: number, sequence: number, mark: string): string {
  const time = at.toString(16).padStart(12, '0');
  const counter = sequence.toString(16).padStart(4, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-${counter}-${mark.slice(0, 4)}-${mark.slice(4)}`;
}
