/** What an editor needs to offer a kind of step. */
export interface Offer<Blank> {
  title: string;
  hint: string;
  /** What a new one starts as. */
  blank: Blank;
}
