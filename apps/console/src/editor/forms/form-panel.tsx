import './forms.css';
import { ActionIcon, Group, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import { ArrowUp, Play, Settings2 } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Field } from '../draft/field.js';
import { useEditor } from '../editor.context.js';
import { KINDS } from '../step-kinds.js';
import { backToCanvas } from './open-form.js';
import { SettingsForm } from './settings-form.js';
import { StepForm } from './step-form.js';
import { TriggerForm } from './trigger-form.js';

const TRIGGER = { title: 'Trigger', hint: 'What starts a run', icon: Play, color: 'green' };
const SETTINGS = { title: 'Workflow settings', hint: 'What holds for all its runs', icon: Settings2, color: 'gray' };

/** Escape goes back to the selected card, unless it has a list or a dialog to close. */
function leaveOnEscape({ key, target, currentTarget }: KeyboardEvent<HTMLElement>): void {
  const from = target as HTMLElement;
  if (key !== 'Escape' || !currentTarget.contains(from) || from.matches('[aria-expanded=true], [data-expanded]'))
    return;
  backToCanvas();
}

/** The form of whatever is selected. Every keystroke goes straight into the draft. */
export function FormPanel(): ReactNode {
  const { draft, problems, selected, canEdit } = useEditor();
  const workflow = new Field(draft.value, draft.fillIn, problems);
  const step = draft.steps.find(({ key }) => key === selected);
  const { title, hint, icon: Icon, color } = step ? KINDS[step.kind] : selected === 'settings' ? SETTINGS : TRIGGER;
  return (
    <form
      className="form-panel"
      aria-label="Set-up"
      tabIndex={0}
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={leaveOnEscape}
    >
      <Group gap="sm" py="md" wrap="nowrap">
        <ThemeIcon variant="light" color={color} size={36}>
          <Icon size={18} />
        </ThemeIcon>
        <div>
          <Title order={2}>{title}</Title>
          <Text size="xs" c="dimmed">
            {hint}
          </Text>
        </div>
        <ActionIcon
          className="form-back"
          variant="default"
          size={36}
          aria-label="Back to the canvas"
          onClick={backToCanvas}
        >
          <ArrowUp size={16} />
        </ActionIcon>
      </Group>
      <Stack component="fieldset" className="form-fields" {...{ disabled: !canEdit }}>
        {step && <StepForm step={step} field={step.path.reduce((field, key) => field.at(key), workflow)} />}
        {selected === 'trigger' && <TriggerForm workflow={workflow} />}
        {selected === 'settings' && <SettingsForm workflow={workflow} />}
      </Stack>
    </form>
  );
}
