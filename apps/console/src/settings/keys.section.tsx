import { Badge, Button, Code, NativeSelect, Text, TextInput } from '@mantine/core';
import type { CreatedKey, Key } from '@morrow/client';
import type { ReactNode } from 'react';
import { useAll } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { DataText } from '../components/data-text.js';
import { DialogForm, openDialog } from '../components/form-dialog.js';
import { Relative } from '../components/instant.js';
import { Clipped } from '../components/links.js';
import { Loaded } from '../components/loaded.js';
import { Section } from '../components/page.js';
import { type Column, DataTable } from '../components/table.js';

const ROLES: { value: Key['role']; label: string }[] = [
  { value: 'viewer', label: 'Viewer: reads and previews' },
  { value: 'producer', label: 'Producer: only sends events and subjects' },
  { value: 'scheduler', label: 'Scheduler: a producer that also uses /v1/later' },
  { value: 'operator', label: 'Operator: also waits, switches and replays' },
  { value: 'admin', label: 'Admin: everything' },
];

const shownOnce = ({ key }: CreatedKey): ReactNode => (
  <>
    <Text>Copy the key now. It is not stored, and cannot be shown again.</Text>
    <DataText label="The new key" value={key} />
  </>
);

const NEW_KEY = (
  <DialogForm
    label="Create"
    act={(client, field) =>
      client.request('POST /v1/keys', { body: { name: field('name').trim(), role: field('role') as Key['role'] } })
    }
    outcome={shownOnce}
  >
    <TextInput name="name" label="Name" placeholder="Checkout service" required data-autofocus />
    <NativeSelect name="role" label="Role" data={ROLES} />
  </DialogForm>
);

const COLUMNS: Column<Key>[] = [
  { title: 'Name', cell: ({ name }) => <Clipped>{name}</Clipped> },
  { title: 'Role', cell: ({ role }) => <Badge color="gray">{role}</Badge> },
  { title: 'Starts with', cell: ({ prefix }) => <Code>{prefix}</Code> },
  { title: 'Created', cell: ({ createdAt }) => <Relative at={createdAt} /> },
  {
    title: 'Controls',
    controls: true,
    cell: ({ id, name }) => (
      <ActButton
        needs="admin"
        ask={{
          title: `Revoke ${name}?`,
          body: 'Whoever uses this key, you included, is locked out within five seconds. This cannot be undone.',
          label: 'Revoke',
          danger: true,
        }}
        act={(client) => client.request('DELETE /v1/keys/{id}', { params: { id } })}
        done="The key is revoked."
      >
        Revoke
      </ActButton>
    ),
  },
];

export function KeysSection(): ReactNode {
  const create = (
    <Button variant="default" size="xs" onClick={() => openDialog('New key', NEW_KEY)}>
      New key
    </Button>
  );
  return (
    <Section
      title="API keys"
      description="Give each person and program a key with the least role that it needs."
      actions={create}
    >
      <Loaded result={useAll('GET /v1/keys')}>
        {(keys) =>
          keys.length > 0 ? (
            <DataTable label="Keys" columns={COLUMNS} rows={keys} keyOf={({ id }) => id} />
          ) : (
            <Text c="dimmed">None besides the server's root key.</Text>
          )
        }
      </Loaded>
    </Section>
  );
}
