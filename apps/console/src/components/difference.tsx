import { Text } from '@mantine/core';
import { differences, linesOf } from '@morrow/json';
import type { ReactNode } from 'react';

const MOST_LINES = 500;

/**
 * What differs between two texts or JSON values, as `morrow publish --dry-run` prints it. Give it documents rather than
 * their texts where there are both: steps are then matched by id.
 */
export function DifferenceView({
  label,
  before,
  after,
}: {
  label: string;
  before: unknown;
  after: unknown;
}): ReactNode {
  const lines = differences(before, after).flatMap(linesOf);
  if (lines.length === 0) return <Text c="dimmed">Nothing differs.</Text>;
  return (
    <pre className="data-text difference" role="group" aria-label={label} tabIndex={0}>
      {lines
        .slice(0, MOST_LINES)
        .map((line, index) => (line.startsWith('+') ? <ins key={index}>{line}</ins> : <del key={index}>{line}</del>))}
      {lines.length > MOST_LINES && `and ${(lines.length - MOST_LINES).toLocaleString()} more lines`}
    </pre>
  );
}
