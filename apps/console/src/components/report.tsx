import { List, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import type { Done, Left, Report } from '../api/prompts.js';
import { openDialog, Outcome } from './dialog.js';

const MOST_NAMED = 5;

export type { Done, Left, Report };

/** Grouped by reason, counted, and the first few by name. It serves a dry run as well. */
export function LeftList({ left }: { left: readonly Left[] }): ReactNode {
  const reasons = new Map<string, ReactNode[]>();
  for (const { what, why } of left) (reasons.get(why) ?? reasons.set(why, []).get(why))?.push(what);
  const groups = [...reasons];
  const others = groups.slice(MOST_NAMED).reduce((sum, [, things]) => sum + things.length, 0);
  return (
    <>
      {groups.slice(0, MOST_NAMED).map(([why, things]) => (
        <div key={why}>
          <Text fw={600}>{why}</Text>
          <List size="sm">
            {things.slice(0, MOST_NAMED).map((what, index) => (
              <List.Item key={index}>{what}</List.Item>
            ))}
            {things.length > MOST_NAMED && (
              <List.Item>and {(things.length - MOST_NAMED).toLocaleString()} more</List.Item>
            )}
          </List>
        </div>
      ))}
      {others > 0 && <Text>And {others.toLocaleString()} more, for other reasons.</Text>}
    </>
  );
}

let lastNotice: string | undefined;

export function announce(outcome: string | Report): void {
  const { text, left } = typeof outcome === 'string' ? { text: outcome, left: [] } : outcome;
  if (left.length === 0) {
    // One word of success at a time, or they would pile up over the page.
    if (lastNotice) notifications.hide(lastNotice);
    lastNotice = notifications.show({ color: 'green', message: text });
    return;
  }
  openDialog(
    'Not everything was done',
    <Outcome>
      <Text>
        {text} {left.length.toLocaleString()} {left.length === 1 ? 'was' : 'were'} left:
      </Text>
      <LeftList left={left} />
    </Outcome>,
  );
}
