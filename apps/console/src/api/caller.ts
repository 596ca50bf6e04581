import type { Caller } from '@morrow/client';
import { createContext, use } from 'react';

export const CallerContext = createContext<Caller | undefined>(undefined);

export function useCaller(): Caller {
  const caller = use(CallerContext);
  if (!caller) throw new Error('Nobody is signed in.');
  return caller;
}

/** Whether the key may do what the role may. The server decides; this only keeps dead controls off the page. */
export function useCan(role: 'operator' | 'admin'): boolean {
  const caller = useCaller();
  return caller.role === 'admin' || caller.role === role;
}
