import { ActionIcon, Badge, Button, Menu, Switch } from '@mantine/core';
import { Ellipsis, FlaskConical, ListChecks, RotateCcw, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { href, navigate } from '../api/address.js';
import { useCan } from '../api/caller.js';
import { askToAct } from '../components/confirm.js';
import { counted } from '../components/format.js';
import { deleting, useSwitch } from '../workflows/changes.js';
import { useEditor } from './editor.context.js';
import { useOwnPauses } from './live.js';
import type { Saving } from './publishing/use-saving.js';

export function HeaderBadges({ isDirty }: { isDirty: boolean }): ReactNode {
  const { saved, canEdit } = useEditor();
  const isPaused = useOwnPauses().some(({ step, status }) => step === undefined && status === 'paused');
  const older = saved?.waitingRuns.filter(({ version }) => version !== saved.version) ?? [];
  const behind = older.reduce((sum, { count }) => sum + count, 0);
  return (
    <>
      {saved?.version ? (
        <Badge color={saved.enabled ? 'green' : 'gray'}>
          Version {saved.version} is {saved.enabled ? 'live' : 'off'}
        </Badge>
      ) : (
        <Badge color="gray">{saved ? 'Not published' : 'New'}</Badge>
      )}
      {isPaused && <Badge color="orange">Paused</Badge>}
      {behind > 0 && <Badge color="yellow">{counted(behind, 'run')} on older versions</Badge>}
      {isDirty && <Badge color="orange">Unsaved changes</Badge>}
      {!isDirty && saved?.published && saved.unpublishedChanges && <Badge color="blue">Unpublished changes</Badge>}
      {!canEdit && <Badge color="gray">Read only</Badge>}
    </>
  );
}

export function HeaderActions({ saving }: { saving: Saving }): ReactNode {
  const { isDirty, savedSource, isSaving, saveDraft, publish } = saving;
  const { name, saved, draft, canEdit, test } = useEditor();
  const canSwitch = useCan('operator');
  const switchTo = useSwitch(name);

  function leave(): void {
    // With no changes left, leaving asks nothing more.
    flushSync(() => draft.replace(savedSource));
    navigate(href(['workflows']));
  }

  return (
    <>
      {canSwitch && saved?.published && (
        <Switch
          mr="xs"
          labelPosition="left"
          label={saved.enabled ? 'On' : 'Off'}
          aria-label="Workflow is on"
          checked={saved.enabled}
          onChange={({ target }) => switchTo(target.checked)}
        />
      )}
      {canEdit && (
        <>
          <Button variant="default" leftSection={<FlaskConical size={15} />} onClick={() => test()}>
            Test
          </Button>
          <Button variant="default" disabled={!isDirty} loading={isSaving} onClick={saveDraft}>
            Save draft
          </Button>
          <Button disabled={!isDirty && !saved?.unpublishedChanges} onClick={publish}>
            Publish
          </Button>
        </>
      )}
      {saved && (
        <Menu withInitialFocusPlaceholder={false} position="bottom-end">
          <Menu.Target>
            <ActionIcon variant="default" size={36} aria-label="More about this workflow">
              <Ellipsis size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item component="a" href={href(['runs'], { workflow: name })} leftSection={<ListChecks size={15} />}>
              See its runs
            </Menu.Item>
            {canEdit && (
              <>
                <Menu.Item
                  disabled={!isDirty}
                  leftSection={<RotateCcw size={15} />}
                  onClick={() => draft.replace(savedSource)}
                >
                  Discard unsaved changes
                </Menu.Item>
                <Menu.Item
                  color="red"
                  leftSection={<Trash2 size={15} />}
                  onClick={() => askToAct(deleting(name, leave))}
                >
                  Delete workflow
                </Menu.Item>
              </>
            )}
          </Menu.Dropdown>
        </Menu>
      )}
    </>
  );
}
