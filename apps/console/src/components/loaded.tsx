import { Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Failure } from './failure.js';

export function Loading(): ReactNode {
  return (
    <Stack role="status" aria-label="Loading" gap="sm" py="xs">
      {['100%', '100%', '70%'].map((width, index) => (
        <Skeleton key={index} h={28} w={width} />
      ))}
    </Stack>
  );
}

interface LoadedProps<Data> {
  result: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** When reading again fails, the last answer stays under a warning, so that nothing stale passes for live. */
export function Loaded<Data>({ result: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  const title = data === undefined ? 'This could not be loaded' : 'This may be out of date';
  return (
    <>
      <Failure title={title} error={error} retry={refetch} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
