import { ActionIcon, Button, Menu, Switch, Tooltip } from '@mantine/core';
import { pathText } from '@morrow/workflow/language';
import { ArrowDown, ArrowUp, EllipsisVertical, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAct } from '../../api/acting.js';
import { useCan } from '../../api/caller.js';
import { askFirst } from '../../components/confirm.js';
import { listPath, type Step } from '../draft/outline.js';
import { moveStep, removeStep } from '../draft/step.edits.js';
import { useEditor } from '../editor.context.js';
import { focusForm, isFormComplete } from '../forms/open-form.js';

/** The switch is no part of the draft: it acts at once, on the runs of every version. */
function StepSwitch({ id }: { id: string }): ReactNode {
  const { name, saved } = useEditor();
  const toggle = useAct(
    (client, enabled: boolean) =>
      client.request('PUT /v1/workflows/{name}/steps/{id}/enabled', { params: { name, id }, body: { enabled } }),
    { done: ({ disabledSteps }) => `${id} is ${disabledSteps.includes(id) ? 'off' : 'on'} in every version.` },
  );
  const isKnown = [saved?.draft, saved?.published].some((known) => known?.steps.some((step) => step.id === id));
  const isOn = !saved?.disabledSteps.includes(id);

  function change(): void {
    if (!isOn || !saved?.published?.steps.some((step) => step.id === id)) return toggle.mutate(!isOn);
    const body =
      'This takes effect at once, in every version. Runs that reach the step while it is off skip it for good.';
    askFirst({ title: `Switch ${id} off?`, body, label: 'Switch off' }, () => toggle.mutate(false));
  }

  return (
    <Tooltip label={isKnown ? `Switch ${isOn ? 'off' : 'on'}` : 'Save the draft to switch this step'}>
      <div>
        <Switch size="xs" aria-label={`${id} is on`} checked={isOn} disabled={!isKnown && isOn} onChange={change} />
      </div>
    </Tooltip>
  );
}

function StepMenu({ step, canMove }: { step: Step; canMove: boolean }): ReactNode {
  const { draft, select } = useEditor();
  const siblings = step.parent?.children ?? draft.outline;

  function move(by: -1 | 1): void {
    if (!isFormComplete()) return;
    draft.restructure(moveStep(draft.value, step, by));
    select(pathText([...listPath(step.parent), step.index + by]));
  }

  function remove(): void {
    draft.restructure(removeStep(draft.value, step));
    select(siblings[step.index - 1]?.key ?? step.parent?.key ?? 'trigger');
    focusForm();
  }

  return (
    <Menu withInitialFocusPlaceholder={false} position="bottom-end" shadow="md">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" size={24} aria-label={`More about ${step.id}`}>
          <EllipsisVertical size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {canMove && (
          <>
            <Menu.Item leftSection={<ArrowUp size={15} />} disabled={step.index === 0} onClick={() => move(-1)}>
              Move up
            </Menu.Item>
            <Menu.Item
              leftSection={<ArrowDown size={15} />}
              disabled={step === siblings.at(-1)}
              onClick={() => move(1)}
            >
              Move down
            </Menu.Item>
          </>
        )}
        <Menu.Item color="red" leftSection={<Trash2 size={15} />} onClick={remove}>
          {step.children.length > 0 ? 'Remove with its steps' : 'Remove'}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

/** A `later` block is moved by its marker, since that is where its place shows. */
export function StepControls({ step, isMarker }: { step: Step; isMarker: boolean }): ReactNode {
  const { canEdit, test } = useEditor();
  const canSwitch = useCan('operator');
  return (
    <>
      {canEdit && !isMarker && (
        <Button variant="default" size="compact-xs" aria-label={`Test ${step.id}`} onClick={() => test(step)}>
          Test
        </Button>
      )}
      {canSwitch && !isMarker && <StepSwitch id={step.id} />}
      {canEdit && <StepMenu step={step} canMove={isMarker || step.kind !== 'later'} />}
    </>
  );
}
