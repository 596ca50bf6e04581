import { stringifyJson } from '@morrow/json';
import Big from 'big.js';
import { Drop } from 'liquidjs';
import { countPrinted, spendOn } from '../budget.js';

/** A stretch of rendered text, and who wrote it: the workflow's author, the workspace's admin, or anyone. */
export interface Piece {
  text: string;
  source: 'author' | 'vars' | 'data';
}

export function joined(pieces: readonly Piece[]): string {
  let text = '';
  for (const piece of pieces) text += piece.text;
  return text;
}

/** Text that remembers its pieces until a filter changes it, so that `capture` neither launders data nor escapes twice. */
export class Captured extends Drop {
  private readonly text: string;

  constructor(readonly pieces: readonly Piece[]) {
    super();
    this.text = joined(pieces);
  }

  override valueOf(): string {
    return this.text;
  }

  get size(): number {
    return this.text.length;
  }
}

export function printed(value: unknown): string {
  if (typeof value === 'string') return countPrinted(value);
  if (value === null) return '';
  // JavaScript would write 1e-7.
  if (typeof value === 'number' && Math.abs(value) < 1e-6 && Math.abs(value) > 1e-30)
    return countPrinted(Big(value).toFixed());
  if (typeof value === 'number' || typeof value === 'boolean') return countPrinted(String(value));
  spendOn(value);
  return countPrinted(stringifyJson(value));
}
