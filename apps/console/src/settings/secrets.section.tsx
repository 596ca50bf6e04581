import { Button, Text } from '@mantine/core';
import type { Secret } from '@morrow/client';
import type { ReactNode } from 'react';
import { useCan } from '../api/caller.js';
import { useAll } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { openDialog } from '../components/dialog.js';
import { Relative } from '../components/instant.js';
import { Clipped } from '../components/links.js';
import { Loaded } from '../components/loaded.js';
import { Section } from '../components/page.js';
import { DataTable, type Column } from '../components/table.js';
import { KINDS, saveSecret, SecretForm } from './secret.form.js';

const COLUMNS: Column<Secret>[] = [
  { title: 'Name', cell: ({ name }) => <Clipped>{name}</Clipped> },
  { title: 'Kind', cell: ({ kind }) => KINDS[kind] },
  {
    title: 'Hosts',
    cell: ({ hosts }) => <Clipped width={380}>{hosts.join(', ') || 'None: it only verifies'}</Clipped>,
  },
  { title: 'Saved', cell: ({ savedAt }) => <Relative at={savedAt} /> },
];

const CONTROLS: Column<Secret> = {
  title: 'Controls',
  controls: true,
  cell: (secret) => (
    <>
      <Button
        variant="default"
        size="xs"
        onClick={() => openDialog('Replace the secret', <SecretForm secret={secret} />)}
      >
        Replace
      </Button>
      <ActButton
        needs="admin"
        ask={{
          title: `Delete ${secret.name}?`,
          body: 'Actions that use it will fail. This cannot be undone.',
          label: 'Delete',
          danger: true,
        }}
        act={(client) => saveSecret(client, secret)}
        done="The secret is deleted."
      >
        Delete
      </ActButton>
    </>
  ),
};

export function SecretsSection(): ReactNode {
  const result = useAll('GET /v1/secrets');
  const edits = useCan('admin');
  const add = edits && (
    <Button variant="default" size="xs" onClick={() => openDialog('Add a secret', <SecretForm />)}>
      Add secret
    </Button>
  );
  return (
    <Section
      title="Secrets"
      description="Stored encrypted, for the URL, a header or the login of an http action, and masked in the log."
      actions={add}
    >
      <Loaded result={result}>
        {(secrets) =>
          secrets.length > 0 ? (
            <DataTable
              label="Secrets"
              columns={edits ? [...COLUMNS, CONTROLS] : COLUMNS}
              rows={secrets}
              keyOf={({ name }) => name}
            />
          ) : (
            <Text c="dimmed">None yet.</Text>
          )
        }
      </Loaded>
    </Section>
  );
}
