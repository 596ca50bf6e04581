import { InvalidArgumentError, Option } from 'commander';

export interface ListOptions {
  limit: number;
  json?: boolean;
}

const PAGE = 100;

function readLimit(text: string): number {
  if (text === 'all') return Infinity;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above 0, or "all".');
}

export const limitOption = (): Option =>
  new Option('--limit <n>', 'how many to show, or "all"').argParser(readLimit).default(50);

/** One more than is shown tells whether the list goes on. */
export const pageSize = (limit: number): number => Math.min(limit + 1, PAGE);
