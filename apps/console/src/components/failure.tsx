import { Alert, Button, Text } from '@mantine/core';
import { ProblemError } from '@morrow/client';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

interface FailureProps {
  error: Error | null;
  title?: string;
  retry?: () => unknown;
}

/** Shows nothing when there is no error. */
export function Failure({ error, title, retry }: FailureProps): ReactNode {
  if (!error) return null;
  const faults = error instanceof ProblemError ? error.errors : [];
  const lines = faults.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return (
    <Alert color="red" title={title} icon={<CircleAlert size={18} />}>
      {(lines.length > 0 ? lines : [error.message]).map((line, index) => (
        <Text key={index}>{line}</Text>
      ))}
      {retry && (
        <Button variant="default" size="xs" mt="xs" onClick={() => void retry()}>
          Try again
        </Button>
      )}
    </Alert>
  );
}
