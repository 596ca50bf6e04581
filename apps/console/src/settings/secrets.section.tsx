import { Button, Group, PasswordInput, Text, TextInput } from '@mantine/core';
import type { Morrow, Secret } from '@morrow/client';
import { useState, type ReactNode } from 'react';
import { useCan } from '../api/caller.js';
import { useAll, useApi } from '../api/reading.js';
import { ActButton } from '../components/act-button.js';
import { DataText } from '../components/data-text.js';
import { DialogForm, openDialog, type Field } from '../components/form-dialog.js';
import { formatInstant } from '../components/format.js';
import { Relative } from '../components/instant.js';
import { Clipped } from '../components/links.js';
import { Loaded } from '../components/loaded.js';
import { Section } from '../components/page.js';
import { DataTable, type Column } from '../components/table.js';
import { itemsIn } from './entries.js';

function edit(secret: Secret | undefined, others: readonly Secret[] = []): void {
  async function save(client: Morrow, field: Field): Promise<void> {
    const name = field('name').trim();
    if (others.some((other) => other.name === name)) throw new Error(`“${name}” is already there. Replace it instead.`);
    const body = { value: field('value'), hosts: itemsIn(field('hosts')) };
    await client.request('PUT /v1/secrets/{name}', { params: { name }, body });
  }
  openDialog(
    secret ? 'Replace the secret' : 'Add a secret',
    <DialogForm label="Save" act={save} done="The secret is saved.">
      <TextInput
        name="name"
        label="Name"
        placeholder="PAYMENTS_KEY"
        defaultValue={secret?.name}
        readOnly={!!secret}
        required
        data-autofocus
      />
      <PasswordInput
        name="value"
        label="Value"
        description="It is never shown again."
        autoComplete="new-password"
        required
      />
      <TextInput
        name="hosts"
        label="Hosts"
        description="The only ones that it may be sent to. With none, it can only verify."
        placeholder="api.example.com, *.example.net"
        defaultValue={secret?.hosts.join(', ')}
      />
    </DialogForm>,
  );
}

const KINDS: Record<Secret['kind'], string> = { value: 'Value', basic: 'Basic login', oauth2: 'OAuth 2 login' };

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
      {/* The form would turn a login into a value. */}
      {secret.kind === 'value' && (
        <Button variant="default" size="xs" onClick={() => edit(secret)}>
          Replace
        </Button>
      )}
      <ActButton
        needs="admin"
        ask={{
          title: `Delete ${secret.name}?`,
          body: 'Actions that use it will fail. This cannot be undone.',
          label: 'Delete',
          danger: true,
        }}
        act={(client) => client.request('DELETE /v1/secrets/{name}', { params: { name: secret.name } })}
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
    <Button variant="default" size="xs" disabled={!result.data} onClick={() => edit(undefined, result.data)}>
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

export function SigningSection(): ReactNode {
  const [shown, show] = useState(false);
  const result = useApi('GET /v1/workspace/signing-secret', {}, { enabled: shown });
  const controls = (
    <Group gap={6}>
      <Button variant="default" size="xs" onClick={() => show(!shown)}>
        {shown ? 'Hide' : 'Reveal'}
      </Button>
      <ActButton
        needs="admin"
        ask={{
          title: 'Rotate the signing secret?',
          body: 'Webhooks are signed with both secrets for 24 hours. After that, receivers need the new one.',
          label: 'Rotate',
          danger: true,
        }}
        act={(client) => client.request('POST /v1/workspace/signing-secret/rotate', { body: {} })}
        done="There is a new signing secret."
      >
        Rotate
      </ActButton>
    </Group>
  );
  return (
    <Section
      title="Signing secret"
      description="With it, receivers verify that a webhook came from this workspace."
      actions={controls}
    >
      {shown ? (
        <Loaded result={result}>
          {({ secret, previousSignsUntil: until }) => (
            <>
              <DataText label="Signing secret" value={secret} />
              {until && (
                <Text c="dimmed" mt="xs">
                  The previous one signs too until {formatInstant(until)}.
                </Text>
              )}
            </>
          )}
        </Loaded>
      ) : (
        <div className="data-text">whsec_••••••••••••••••</div>
      )}
    </Section>
  );
}
