import { ActionIcon, Button, Menu, Switch, Tooltip } from '@mantine/core';
import { holdsSteps, isAction, pathText } from '@morrow/workflow/language';
import { ArrowDown, ArrowUp, EllipsisVertical, Pause, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '../../api/caller.js';
import { openDialog } from '../../components/dialog.js';
import { PauseForm } from '../../pauses/pause.form.js';
import { useSwitch } from '../../workflows/changes.js';
import { listPath, type Step } from '../draft/outline.js';
import { moveStep, removeStep } from '../draft/step.edits.js';
import { useEditor } from '../editor.context.js';
import { focusForm, isFormComplete } from '../forms/open-form.js';

/** The switch is no part of the draft: it acts at once, on the runs of every version. */
function StepSwitch({ id }: { id: string }): ReactNode {
  const { name, saved } = useEditor();
  const switchTo = useSwitch(name, id);
  const isKnown = [saved?.draft, saved?.published].some((known) => known?.steps.some((step) => step.id === id));
  const isOn = !saved?.disabledSteps.includes(id);
  const change = (): void => switchTo(!isOn, !!saved?.published?.steps.some((step) => step.id === id));
  return (
    <Tooltip label={isKnown ? `Switch ${isOn ? 'off' : 'on'}` : 'Save the draft to switch this step'}>
      <div>
        <Switch size="xs" aria-label={`${id} is on`} checked={isOn} disabled={!isKnown && isOn} onChange={change} />
      </div>
    </Tooltip>
  );
}

function StepMenu({ step, canMove }: { step: Step; canMove: boolean }): ReactNode {
  const { name, saved, draft, select, canEdit } = useEditor();
  const canPause =
    useCan('operator') &&
    saved?.published?.steps.some(({ id, kind }) => id === step.id && (isAction(kind) || holdsSteps(kind)));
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

  if (!canEdit && !canPause) return null;
  return (
    <Menu withInitialFocusPlaceholder={false} position="bottom-end" shadow="md">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" size={24} aria-label={`More about ${step.id}`}>
          <EllipsisVertical size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {canPause && (
          <Menu.Item
            leftSection={<Pause size={15} />}
            onClick={() => openDialog('Pause actions', <PauseForm scope={{ workflow: name, step: step.id }} />, 'lg')}
          >
            Pause
          </Menu.Item>
        )}
        {canEdit && canMove && (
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
        {canEdit && (
          <Menu.Item color="red" leftSection={<Trash2 size={15} />} onClick={remove}>
            {step.children.length > 0 ? 'Remove with its steps' : 'Remove'}
          </Menu.Item>
        )}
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
      <StepMenu step={step} canMove={isMarker || step.kind !== 'later'} />
    </>
  );
}
