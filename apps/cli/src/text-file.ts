import { readFile } from 'node:fs/promises';
import type { Problem } from '@morrow/workflow';

export const readText = async (file: string): Promise<string> =>
  new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));

export const unreadable = (error: unknown): Problem => ({
  path: '',
  code: 'unreadable_file',
  message: `Cannot be read as UTF-8 text: ${(error as Error).message}`,
});
