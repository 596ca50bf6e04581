import { Badge, Text } from '@mantine/core';
import type { Run, RunStep } from '@morrow/client';
import { Ban, Check, CircleDashed, Hourglass, type LucideIcon, Play, SkipForward } from 'lucide-react';
import { TimerOff, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';

export type Status = Run['status'] | RunStep['status'];

export const STATUSES: Record<Status, { label: string; color: string; icon: LucideIcon }> = {
  pending: { label: 'Pending', color: 'gray', icon: CircleDashed },
  running: { label: 'Running', color: 'blue', icon: Play },
  in_progress: { label: 'In progress', color: 'blue', icon: Play },
  waiting: { label: 'Waiting', color: 'indigo', icon: Hourglass },
  delayed: { label: 'Delayed', color: 'indigo', icon: Hourglass },
  completed: { label: 'Completed', color: 'green', icon: Check },
  completed_with_errors: { label: 'Completed with errors', color: 'orange', icon: TriangleAlert },
  failed: { label: 'Failed', color: 'red', icon: X },
  timed_out: { label: 'Timed out', color: 'red', icon: TimerOff },
  skipped: { label: 'Skipped', color: 'gray', icon: SkipForward },
  cancelled: { label: 'Cancelled', color: 'gray', icon: Ban },
};

export function StatusBadge({ status }: { status: Status }): ReactNode {
  const { label, color, icon: Icon } = STATUSES[status];
  return (
    <Badge color={color} leftSection={<Icon size={12} />}>
      {label}
    </Badge>
  );
}

export function Notes({ notes }: { notes: Run['notes'] }): ReactNode {
  return notes.map(({ code, message }, index) => (
    <Text key={index} title={code}>
      {message}
    </Text>
  ));
}
