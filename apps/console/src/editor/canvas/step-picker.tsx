import { ActionIcon, Button, Modal, SimpleGrid, Stack, Text, ThemeIcon, Title, UnstyledButton } from '@mantine/core';
import { pathText, type StepKind } from '@morrow/workflow/language';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useCaller } from '../../api/caller.js';
import type { Gap, Step } from '../draft/outline.js';
import { isAllowed } from '../draft/placement.rules.js';
import { addStep } from '../draft/step.edits.js';
import { useEditor } from '../editor.context.js';
import { focusForm, isFormComplete } from '../forms/open-form.js';
import { KINDS } from '../step-kinds.js';

function Choices({ gap, onPicked }: { gap: Gap; onPicked: () => void }): ReactNode {
  const { draft, select } = useEditor();
  const { services } = useCaller();
  const allowed = (Object.keys(KINDS) as StepKind[]).filter((kind) => isAllowed(draft.value, gap, kind, services));

  function pick(kind: StepKind): void {
    const { workflow, path } = addStep(draft.value, gap, kind);
    draft.restructure(workflow);
    select(pathText(path));
    onPicked();
    focusForm();
  }

  if (allowed.length === 0) return <Text>A workflow has at most 200 steps.</Text>;
  return (
    <Stack>
      {[...new Set(allowed.map((kind) => KINDS[kind].group))].map((group) => (
        <section key={group}>
          <Title order={3} c="dimmed" fz="xs" mb={6}>
            {group}
          </Title>
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing={8}>
            {allowed.map((kind) => {
              const { icon: Icon, color, title, hint, group: own } = KINDS[kind];
              return (
                own === group && (
                  <UnstyledButton key={kind} className="choice" onClick={() => pick(kind)}>
                    <ThemeIcon component="span" variant="light" color={color} size={34}>
                      <Icon size={17} />
                    </ThemeIcon>
                    <span>
                      <Text span display="block" fw={600}>
                        {title}
                      </Text>
                      <Text span display="block" size="xs" c="dimmed">
                        {hint}
                      </Text>
                    </span>
                  </UnstyledButton>
                )
              );
            })}
          </SimpleGrid>
        </section>
      ))}
    </Stack>
  );
}

export function StepPicker({ gap, before }: { gap: Gap; before?: Step }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const where = before ? ` before ${before.id}` : gap.parent ? ` to ${gap.parent.id}` : ' at the end';
  const opener = {
    className: 'nopan',
    variant: 'default',
    radius: 'xl',
    'aria-label': `Add a step${where}`,
    onClick: () => setOpen(isFormComplete()),
  };
  return (
    <>
      {before ? (
        <ActionIcon {...opener} size={26} c="dimmed">
          <Plus size={14} />
        </ActionIcon>
      ) : (
        <Button {...opener} size="xs" fullWidth leftSection={<Plus size={14} />}>
          Add a step
        </Button>
      )}
      <Modal
        opened={isOpen}
        onClose={() => setOpen(false)}
        title={`Add a step${where}`}
        size={660}
        transitionProps={{ exitDuration: 0 }}
      >
        <Choices gap={gap} onPicked={() => setOpen(false)} />
      </Modal>
    </>
  );
}
