import { ProblemError } from '@morrow/client';
import { QueryClient } from '@tanstack/react-query';

const isRefusal = (error: Error): boolean => error instanceof ProblemError && error.status < 500;

// The server may be on this very machine, so the browser being offline means nothing.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !isRefusal(error) },
    mutations: { networkMode: 'always' },
  },
});
