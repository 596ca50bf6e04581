import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Conflict } from '../api/prompts.js';
import { DifferenceView } from './difference.js';

function Compared({ label, before, after }: { label: string; before: unknown; after: unknown }): ReactNode {
  return (
    <Stack gap={4}>
      <Text fw={600}>{label}</Text>
      <DifferenceView {...{ label, before, after }} />
    </Stack>
  );
}

/** It lies over any other dialog rather than taking its place, so that a form keeps what was typed. */
export function ConflictDialog({
  conflict,
  answer,
}: {
  conflict: Conflict;
  answer: (goAhead: boolean) => void;
}): ReactNode {
  const { what, base, theirs, mine, removes, warning } = conflict;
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
