import { ActionIcon, Menu } from '@mantine/core';
import { Braces } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { useEditor } from '../editor.context.js';
import { tokensFor } from './tokens.js';

function Tokens({ onPick }: { onPick: (token: string) => void }): ReactNode {
  const { draft, selected, sample, settings } = useEditor();
  return tokensFor(draft, selected, sample, settings.vars).map(([group, tokens]) => (
    <Fragment key={group}>
      <Menu.Label>{group}</Menu.Label>
      {tokens.map((token) => (
        <Menu.Item key={token} ff="monospace" fz="xs" py={4} onClick={() => onPick(token)}>
          {token}
        </Menu.Item>
      ))}
    </Fragment>
  ));
}

/** `onPick` puts the focus in its input, and the menu leaves it there. */
export function TokenPicker({ label, onPick }: { label: string; onPick: (token: string) => void }): ReactNode {
  return (
    <Menu returnFocus={false} withInitialFocusPlaceholder={false} position="bottom-end" width={300} shadow="md">
      <Menu.Target>
        <ActionIcon
          variant="subtle"
          color="gray"
          size={26}
          aria-label={`Insert a token: ${label}`}
          title="Insert a token"
        >
          <Braces size={14} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown className="editor-menu">
        <Tokens onPick={onPick} />
      </Menu.Dropdown>
    </Menu>
  );
}
