import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { DifferenceView } from './difference.js';

export interface Conflict {
  /** Such as `the variable “shop_url”`. */
  what: string;
  /** As it was opened. */
  base: unknown;
  /** As it is now. Undefined if it has been deleted. */
  theirs: unknown;
  /** As it would be saved. Undefined where it cannot be shown. */
  mine?: unknown;
  removes?: boolean;
  /** What else saving would replace. */
  warning?: ReactNode;
}

type Asked = Conflict & { answer: (overwrite: boolean) => void };

let show: ((asked: Asked) => void) | undefined;

/** Resolves with whether the user wants to save all the same. */
export const askAboutConflict = (conflict: Conflict): Promise<boolean> =>
  new Promise((answer) => (show ? show({ ...conflict, answer }) : answer(false)));

function Compared({ label, before, after }: { label: string; before: unknown; after: unknown }): ReactNode {
  return (
    <Stack gap={4}>
      <Text fw={600}>{label}</Text>
      <DifferenceView {...{ label, before, after }} />
    </Stack>
  );
}

/** Mounted once. It lies over any other dialog rather than taking its place, so that a form keeps what was typed. */
export function ConflictDialog(): ReactNode {
  const [asked, setAsked] = useState<Asked>();
  useEffect(() => {
    show = setAsked;
    return () => (show = undefined);
  }, []);
  if (!asked) return null;
  const { what, base, theirs, mine, removes, warning } = asked;
  const answer = (overwrite: boolean): void => {
    asked.answer(overwrite);
    setAsked(undefined);
  };
  const isGone = theirs === undefined;
  const title = `Somebody else has ${isGone ? 'deleted' : base === undefined ? 'added' : 'changed'} ${what}`;
  return (
    <Modal opened title={title} size="lg" zIndex={250} closeOnClickOutside={false} onClose={() => answer(false)}>
      <Stack>
        <Text>
          {isGone
            ? 'It was deleted after you opened it. Saving brings it back.'
            : removes
              ? 'Removing it takes their change away too.'
              : 'Saving replaces their change with yours.'}
        </Text>
        {warning && <Text fw={600}>{warning}</Text>}
        {!isGone && base !== undefined && <Compared label="What they changed" before={base} after={theirs} />}
        {!isGone && mine !== undefined && <Compared label="What saving would change" before={theirs} after={mine} />}
        <Group justify="flex-end">
          <Button variant="default" onClick={() => answer(false)} data-autofocus>
            Go back
          </Button>
          <Button color="red" onClick={() => answer(true)}>
            {isGone ? 'Bring it back' : removes ? 'Remove it anyway' : 'Replace theirs'}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
