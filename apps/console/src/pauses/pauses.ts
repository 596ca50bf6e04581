import type { Pause } from '@morrow/client';
import { useApi } from '../api/reading.js';

export type Scope = Pick<Pause, 'workflow' | 'step' | 'endpoint'>;

/** A workspace has at most 100, which is one page. The banner and the pages share this one reading. */
export const usePauses = (everyMs = 10_000): ReturnType<typeof useApi<'GET /v1/pauses'>> =>
  useApi('GET /v1/pauses', {}, { everyMs });

/** Such as `the step “ask” of “review”`. */
export function describeScope({ workflow, step, endpoint }: Scope): string {
  if (endpoint === 'mail server') return 'all mail';
  if (endpoint) return endpoint.startsWith('topic ') ? `the ${endpoint}` : `calls to ${endpoint}`;
  if (!workflow) return 'the whole workspace';
  return step ? `the step “${step}” of “${workflow}”` : `the workflow “${workflow}”`;
}

/** A blank stands for no limit. */
export function rateOf(typed: string): number | undefined {
  const text = typed.trim();
  if (!text) return undefined;
  // A comma before three digits may be either a decimal point or a separator of thousands.
  const rate = /^(\d+\.?\d*|\.\d+|\d+,(\d{1,2}|\d{4,}))$/.test(text) ? Number(text.replace(',', '.')) : 0;
  if (rate === 0) throw new Error(`“${text}” is not a rate. Write a number above 0, such as 50 or 0.5.`);
  return rate;
}
