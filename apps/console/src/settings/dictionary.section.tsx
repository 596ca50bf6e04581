import { Button, Text, TextInput } from '@mantine/core';
import type { WorkspaceSettings } from '@morrow/client';
import type { ReactNode } from 'react';
import { useCan } from '../api/caller.js';
import { ActButton } from '../components/act-button.js';
import { DialogForm, type Field, openDialog } from '../components/form-dialog.js';
import { Clipped } from '../components/links.js';
import { Section } from '../components/page.js';
import { type Column, DataTable } from '../components/table.js';
import { type Dictionary, saveEntry } from './entries.js';

/** How one of the workspace's named collections is shown and edited. */
export interface EntryKind<Value> {
  dictionary: Dictionary;
  title: string;
  noun: string;
  description: string;
  example: string;
  inWords: (value: Value) => string;
  inputs: (value?: Value) => ReactNode;
  read: (field: Field) => Value;
}

function edit<Value>(kind: EntryKind<Value>, [name, value]: [string?, Value?], base?: WorkspaceSettings): void {
  openDialog(
    `${name === undefined ? 'Add a' : 'Edit the'} ${kind.noun}`,
    <DialogForm
      label="Save"
      done="Saved."
      act={(client, field) =>
        saveEntry(client, { ...kind, name: name ?? field('name').trim(), value: kind.read(field), base })
      }
    >
      <TextInput
        name="name"
        label="Name"
        placeholder={kind.example}
        defaultValue={name}
        readOnly={name !== undefined}
        required
        data-autofocus
      />
      {kind.inputs(value)}
    </DialogForm>,
  );
}

export function DictionarySection<Value>({
  kind,
  settings,
}: {
  kind: EntryKind<Value>;
  settings: WorkspaceSettings;
}): ReactNode {
  const { dictionary, title, noun, description, inWords } = kind;
  const edits = useCan('admin');
  const rows = Object.entries(settings[dictionary] as Record<string, Value>);
  const columns: Column<[string, Value]>[] = [
    { title: 'Name', width: 240, cell: ([name]) => <Clipped>{name}</Clipped> },
    { title: 'Value', cell: ([, value]) => <Clipped width={560}>{inWords(value)}</Clipped> },
    {
      title: 'Controls',
      controls: true,
      cell: ([name, value]) =>
        edits && (
          <>
            <Button variant="default" size="xs" onClick={() => edit(kind, [name, value], settings)}>
              Edit
            </Button>
            <ActButton
              needs="admin"
              ask={{
                title: `Remove ${name}?`,
                body: `Workflows that use this ${noun} will no longer find it.`,
                label: 'Remove',
                danger: true,
              }}
              act={(client) => saveEntry(client, { dictionary, noun, name, value: undefined, base: settings })}
              done="Removed."
            >
              Remove
            </ActButton>
          </>
        ),
    },
  ];
  const add = edits && (
    <Button variant="default" size="xs" onClick={() => edit(kind, [])}>
      Add {noun}
    </Button>
  );
  return (
    <Section title={title} description={description} actions={add}>
      {rows.length > 0 ? (
        <DataTable label={title} columns={columns} rows={rows} keyOf={([name]) => name} />
      ) : (
        <Text c="dimmed">None yet.</Text>
      )}
    </Section>
  );
}
