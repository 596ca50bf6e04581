import { NativeSelect, PasswordInput, Stack, TextInput } from '@mantine/core';
import type { Morrow, NewSecret, Secret } from '@morrow/client';
import { type ReactNode, useState } from 'react';
import { create, save } from '../api/saving.js';
import { DialogForm, type Field } from '../components/form-dialog.js';
import { itemsIn } from './entries.js';

type Kind = Secret['kind'];

export const KINDS: Record<Kind, string> = { value: 'Value', basic: 'Basic login', oauth2: 'OAuth 2 login' };

const HIDDEN = { description: 'It is never shown again.', autoComplete: 'new-password' };

const FORMS: Record<Kind, { inputs: ReactNode; read: (field: Field) => Partial<NewSecret> }> = {
  value: {
    inputs: <PasswordInput name="value" label="Value" required {...HIDDEN} />,
    read: (field) => ({ value: field('value') }),
  },
  basic: {
    inputs: (
      <>
        <TextInput name="username" label="Username" autoComplete="off" />
        <PasswordInput name="password" label="Password" {...HIDDEN} />
      </>
    ),
    read: (field) => ({ basic: { username: field('username'), password: field('password') } }),
  },
  oauth2: {
    inputs: (
      <>
        <TextInput name="tokenUrl" label="Token URL" placeholder="https://id.example.com/oauth/token" required />
        <TextInput name="clientId" label="Client id" autoComplete="off" required />
        <PasswordInput name="clientSecret" label="Client secret" required {...HIDDEN} />
        <TextInput name="scope" label="Scope" description="Several are separated by spaces." />
        <TextInput name="audience" label="Audience" />
      </>
    ),
    read: (field) => ({
      oauth2: {
        tokenUrl: field('tokenUrl'),
        clientId: field('clientId'),
        clientSecret: field('clientSecret'),
        scope: field('scope').trim() || undefined,
        audience: field('audience').trim() || undefined,
      },
    }),
  },
};

/** Replaces a secret that the user has seen, or with no `body` deletes it. */
export function saveSecret(client: Morrow, seen: Secret, body?: NewSecret): Promise<unknown> {
  const params = { name: seen.name };
  return save<Secret, unknown>({
    what: `the secret “${seen.name}”`,
    base: seen,
    read: () => client.tagged('GET /v1/secrets/{name}', { params }),
    view: (secret) => secret,
    removes: !body,
    warning: () => 'Their value cannot be shown, nor got back.',
    write: (condition) =>
      body
        ? client.request('PUT /v1/secrets/{name}', { params, body, ...condition })
        : client.request('DELETE /v1/secrets/{name}', { params, ...condition }),
  });
}

export function SecretForm({ secret }: { secret?: Secret }): ReactNode {
  const [kind, setKind] = useState(secret?.kind ?? 'value');
  function act(client: Morrow, field: Field): Promise<unknown> {
    const name = field('name').trim();
    const body = { ...FORMS[kind].read(field), hosts: itemsIn(field('hosts')) };
    return secret
      ? saveSecret(client, secret, body)
      : create(name, (free) => client.request('PUT /v1/secrets/{name}', { params: { name }, body, ...free }));
  }
  return (
    <DialogForm label="Save" act={act} done="The secret is saved.">
      <TextInput
        name="name"
        label="Name"
        placeholder="PAYMENTS_KEY"
        defaultValue={secret?.name}
        readOnly={!!secret}
        required
        data-autofocus
      />
      <NativeSelect
        label="Kind"
        data={Object.entries(KINDS).map(([value, label]) => ({ value, label }))}
        value={kind}
        onChange={({ target }) => setKind(target.value as Kind)}
      />
      {/* All stay mounted, so that what was typed survives a look at another kind. */}
      {Object.entries(FORMS).map(([name, { inputs }]) => (
        <fieldset
          key={name}
          hidden={name !== kind}
          disabled={name !== kind}
          style={{ border: 0, margin: 0, padding: 0 }}
        >
          <Stack>{inputs}</Stack>
        </fieldset>
      ))}
      <TextInput
        name="hosts"
        label="Hosts"
        description={`The only ones that it may be sent to.${kind === 'value' ? ' With none, it can only verify a source.' : ''}`}
        placeholder="api.example.com, *.example.net"
        defaultValue={secret?.hosts.join(', ')}
        required={kind !== 'value'}
      />
    </DialogForm>
  );
}
