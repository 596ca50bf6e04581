import { Anchor, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { href } from '../api/address.js';

/** The start of an id is its time, so the end tells runs apart. */
export const shortId = (id: string): string => id.slice(-8);

export function RunLink({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <Anchor href={href(['runs', id])} fw={500}>
      {children}
    </Anchor>
  );
}

/** A name such as `$later` stands for runs that have no workflow. */
export function WorkflowLink({ name }: { name: string }): ReactNode {
  if (name.startsWith('$')) return name;
  return (
    <Anchor href={href(['workflows', name])} fw={500}>
      {name}
    </Anchor>
  );
}

/** Leads to all that is known of a subject. A run or an event may have none. */
export function SubjectLink({ id }: { id?: string | null }): ReactNode {
  if (!id) return <Clipped />;
  return (
    <Anchor
      href={href(['subjects', id])}
      title={id}
      lineClamp={1}
      w="fit-content"
      miw={`min(130px, ${id.length}ch)`}
      maw={320}
      style={{ wordBreak: 'break-all' }}
    >
      {id}
    </Anchor>
  );
}

interface ClippedProps {
  children?: string | null;
  width?: number;
  /** A second, quieter line of a cell. */
  minor?: boolean;
}

/** Text of any length in a cell, in full on hover. */
export function Clipped({ children, width = 320, minor }: ClippedProps): ReactNode {
  return (
    <Text
      lineClamp={1}
      style={{ wordBreak: 'break-all' }}
      miw={children ? 130 : 0}
      maw={width}
      title={children ?? undefined}
      size={minor ? 'xs' : 'sm'}
      c={minor || !children ? 'dimmed' : undefined}
    >
      {children ?? (minor ? '' : '–')}
    </Text>
  );
}
