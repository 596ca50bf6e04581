import { Button, Group, PasswordInput, TagsInput, TextInput } from '@mantine/core';
import type { Morrow } from '@morrow/client';
import type { ReactNode } from 'react';
import { useCan } from '../api/caller.js';
import { useAll } from '../api/reading.js';
import { create } from '../api/saving.js';
import { DialogForm, type Field, openDialog } from '../components/form-dialog.js';

/** With no hosts, it can verify and be sent nowhere. */
function NewSecretForm({ onStored }: { onStored: (name: string) => void }): ReactNode {
  async function store(client: Morrow, field: Field): Promise<void> {
    const name = field('name').trim();
    const input = { params: { name }, body: { value: field('value') } };
    await create(name, (free) => client.request('PUT /v1/secrets/{name}', { ...input, ...free }));
    onStored(name);
  }
  return (
    <DialogForm label="Store" act={store} done="The secret is stored.">
      <TextInput name="name" label="Name" placeholder="STRIPE_HOOK" required data-autofocus />
      <PasswordInput
        name="value"
        label="Value"
        description="It is never shown again, and is sent nowhere."
        autoComplete="off"
        required
      />
    </DialogForm>
  );
}

interface SecretFieldProps {
  names: string[];
  onChange: (names: string[]) => void;
  hint?: string;
  error?: string;
}

export function SecretField({ names, onChange, hint, error }: SecretFieldProps): ReactNode {
  const { data: secrets = [] } = useAll('GET /v1/secrets');
  const form = <NewSecretForm onStored={(name) => onChange([...new Set([...names, name])])} />;
  return (
    <div>
      <TagsInput
        label="Secrets"
        description={`${hint ? `${hint}. ` : ''}To rotate it, name the old and the new.`}
        placeholder={names.length > 0 ? undefined : 'The name of a stored secret'}
        data={secrets.filter(({ kind }) => kind === 'value').map(({ name }) => name)}
        value={names}
        onChange={onChange}
        error={error}
        limit={20}
      />
      {useCan('admin') && (
        <Group mt={6}>
          <Button variant="default" size="xs" onClick={() => openDialog('New secret', form)}>
            New secret
          </Button>
        </Group>
      )}
    </div>
  );
}
