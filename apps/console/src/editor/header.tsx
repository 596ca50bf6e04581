import { ActionIcon, Badge, Button, Menu, Switch } from '@mantine/core';
import { Ellipsis, FlaskConical, ListChecks, RotateCcw, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useAct } from '../api/acting.js';
import { useCan } from '../api/caller.js';
import { askFirst } from '../components/confirm.js';
import { counted } from '../components/format.js';
import { href, navigate } from '../components/router.js';
import { useEditor } from './editor.context.js';
import type { Saving } from './use-saving.js';

export function HeaderBadges({ isDirty }: { isDirty: boolean }): ReactNode {
  const { saved, canEdit } = useEditor();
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
      {behind > 0 && <Badge color="yellow">{counted(behind, 'run')} on older versions</Badge>}
      {isDirty && <Badge color="orange">Unsaved changes</Badge>}
      {!isDirty && saved?.published && saved.unpublishedChanges && <Badge color="blue">Unpublished changes</Badge>}
      {!canEdit && <Badge color="gray">Read only</Badge>}
    </>
  );
}

export function HeaderActions({ saving: { isDirty, base, pending, save } }: { saving: Saving }): ReactNode {
  const { name, saved, draft, canEdit, test } = useEditor();
  const canSwitch = useCan('operator');
  const params = { name };
  const toggle = useAct(
    (client, enabled: boolean) => client.request('PUT /v1/workflows/{name}/enabled', { params, body: { enabled } }),
    { done: ({ enabled }) => `${name} is ${enabled ? 'on' : 'off'}.` },
  );
  const remove = useAct((client) => client.request('DELETE /v1/workflows/{name}', { params }), {
    done: `Deleted ${name}.`,
  });

  function leave(): void {
    // With no changes left, leaving asks nothing more.
    flushSync(() => draft.replace(base));
    navigate(href(['workflows']));
  }

  function switchTo(enabled: boolean): void {
    if (enabled) return toggle.mutate(true);
    const body = 'It will start no runs, and the steps that fall due while it is off are skipped for good.';
    askFirst({ title: `Switch ${name} off?`, body, label: 'Switch off' }, () => toggle.mutate(false));
  }

  const deleting = {
    title: `Delete ${name}?`,
    body: 'Its draft and versions are deleted and its unfinished runs cancelled. Its log stays. This cannot be undone.',
    label: 'Delete workflow',
    danger: true,
  };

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
          <Button variant="default" disabled={!isDirty} loading={pending === 'save'} onClick={() => save(false)}>
            Save draft
          </Button>
          <Button
            disabled={!isDirty && !saved?.unpublishedChanges}
            loading={pending === 'publish'}
            onClick={() => save(true)}
          >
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
                  onClick={() => draft.replace(base)}
                >
                  Discard unsaved changes
                </Menu.Item>
                <Menu.Item
                  color="red"
                  leftSection={<Trash2 size={15} />}
                  onClick={() => askFirst(deleting, () => remove.mutate(undefined, { onSuccess: leave }))}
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
