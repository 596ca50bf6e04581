import { Button, type ButtonProps } from '@mantine/core';
import type { Morrow } from '@morrow/client';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAct } from '../api/acting.js';
import { useCan } from '../api/caller.js';
import { askFirst, type Question } from './confirm.js';

interface ActButtonProps<Result> extends ButtonProps {
  needs: 'operator' | 'admin';
  ask: Question;
  act: (client: Morrow) => Promise<Result>;
  done: string | ((result: Result) => string);
  icon?: LucideIcon;
}

/** Does something that cannot be undone: it asks first, and is absent for a key whose role may not. */
export function ActButton<Result>({ needs, ask, act, done, icon: Icon, ...button }: ActButtonProps<Result>): ReactNode {
  // The act travels with the click: the page is live, and must do what the question named, not what it shows by then.
  const change = useAct((client, asked: typeof act) => asked(client), { done });
  if (!useCan(needs)) return null;
  return (
    <Button
      variant="default"
      size="xs"
      leftSection={Icon && <Icon size={14} />}
      loading={change.isPending}
      onClick={() => askFirst(ask, () => change.mutate(act))}
      {...button}
    />
  );
}
