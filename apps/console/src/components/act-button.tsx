import { Button, type ButtonProps } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '../api/caller.js';
import { askToAct, type Change } from './confirm.js';

type ActButtonProps<Result> = ButtonProps & Change<Result> & { needs: 'operator' | 'admin'; icon?: LucideIcon };

/** A button for `askToAct`, absent for a key whose role may not. */
export function ActButton<Result>(props: ActButtonProps<Result>): ReactNode {
  const { needs, ask, act, plan, done, icon: Icon, ...button } = props;
  if (!useCan(needs)) return null;
  return (
    <Button
      variant="default"
      size="xs"
      leftSection={Icon && <Icon size={14} />}
      onClick={() => askToAct({ ask, act, plan, done } as Change<Result>)}
      {...button}
    />
  );
}
