import { ActionIcon, Button, Group, Input, NativeSelect, Stack, TextInput } from '@mantine/core';
import { parseJson, stringifyJson, type Secret } from '@morrow/client';
import { KeyRound, Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAll } from '../../api/reading.js';
import type { Field } from '../draft/field.js';
import { isMapping, listOf, mappingOf, textOf } from '../draft/value.js';
import { ChoiceField, ParsedField, TemplateField, type FieldProps, type TextFieldProps } from './fields.js';
import { invalidIf } from './open-form.js';
import { useOptions } from './use-aside.js';

/** Text that begins like JSON has to be JSON, so that a missing comma never sends a body as one string. */
function readValue(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    if (!/^\s*(\{(?![{%])|\[)/.test(text)) return text;
    throw new Error('This is not valid JSON, so it is not in the draft yet. A token goes in quotes: "{{ event.id }}".');
  }
}

function showValue(value: unknown, indent?: number): string {
  const isBare =
    typeof value === 'string' && (/^\s*\{[{%]/.test(value) || /^\s*(?!true|false|null)[^\s\d"[{-]/.test(value));
  return isBare ? value : stringifyJson(value, indent);
}

/** Any JSON value, or plain text. */
export function ValueField(props: TextFieldProps): ReactNode {
  const show = (value: unknown): string => showValue(value, props.rows && 2);
  return <ParsedField code tokens="liquid" show={show} read={readValue} {...props} />;
}

const useSecretNames = (fits: (secret: Secret) => boolean): string[] =>
  useAll('GET /v1/secrets')
    .data?.filter(fits)
    .map(({ name }) => name) ?? [];

/** The name of a stored login. It is offered once there is one. */
export function LoginField({ field }: { field: Field }): ReactNode {
  const logins = useSecretNames(({ kind }) => kind !== 'value');
  if (!field.isSet && logins.length === 0) return null;
  const name = field.as(
    (value) => (isMapping(value) ? value.secret : value),
    (secret) => secret && { secret },
  );
  const choices = { '': 'No login', ...Object.fromEntries(logins.map((login) => [login, login])) };
  return <ChoiceField field={name} label="Log in with" choices={choices} />;
}

/** Text, or the name of a stored secret. */
export function SecretableField({ field, label, hideLabel, ...props }: TextFieldProps): ReactNode {
  const secrets = useSecretNames(({ kind, hosts }) => kind === 'value' && hosts.length > 0);
  const secret = isMapping(field.value) ? textOf(field.value.secret) : undefined;
  const choose = useOptions(field, secret === undefined ? 'text' : 'secret');
  const toggle = secret === undefined ? 'Use a secret' : 'Use text';
  return (
    <Group gap={4} wrap="nowrap" align="flex-start" className="grow-first">
      {secret === undefined ? (
        <TemplateField {...{ field, label, hideLabel, ...props }} required />
      ) : (
        <NativeSelect
          {...(hideLabel ? { 'aria-label': label } : { label })}
          data={[...new Set([secret, ...secrets])]}
          value={secret}
          error={field.error}
          onChange={({ target }) => field.set({ secret: target.value })}
        />
      )}
      {(secret !== undefined || secrets.length > 0) && (
        <ActionIcon
          {...{ variant: secret === undefined ? 'default' : 'light', size: 36, mt: hideLabel ? 0 : 25, title: toggle }}
          aria-label={`${toggle}: ${label}`}
          onClick={() => (secret === undefined ? choose('secret', { secret: secrets[0] }) : choose('text', ''))}
        >
          <KeyRound size={15} />
        </ActionIcon>
      )}
    </Group>
  );
}

const RemoveButton = ({ label, onClick }: { label: string; onClick: () => void }): ReactNode => (
  <ActionIcon variant="subtle" color="gray" h={36} aria-label={`Remove ${label}`} onClick={onClick}>
    <X size={15} />
  </ActionIcon>
);

export const AddButton = ({ noun, onClick }: { noun: string; onClick: () => void }): ReactNode => (
  <Button variant="default" size="xs" w="fit-content" leftSection={<Plus size={14} />} onClick={onClick}>
    Add {noun}
  </Button>
);

interface PairsFieldProps extends FieldProps {
  noun: string;
  input?: (props: TextFieldProps) => ReactNode;
}

/** Names and values. A row with no name, or with that of an earlier row, stays out of the draft. */
export function PairsField({ field, label, noun, required, input: Value = TemplateField }: PairsFieldProps): ReactNode {
  const [rows, setRows] = useState(() =>
    Object.entries(mappingOf(field.value)).map(([name, value], key) => ({ key, name, value })),
  );
  const isRepeat = (all: typeof rows, index: number): boolean =>
    all.findIndex(({ name }) => name === all[index]?.name) < index;

  function faultOf(index: number): string | undefined {
    if (!rows[index]?.name) return rows[index]?.value ? 'Needs a name' : undefined;
    return isRepeat(rows, index) ? 'Named twice' : undefined;
  }

  function change(next: typeof rows): void {
    setRows(next);
    const named = next.filter(({ name }, index) => name && !isRepeat(next, index));
    (required ? field : field.sparse).set(Object.fromEntries(named.map(({ name, value }) => [name, value])));
  }

  return (
    <Input.Wrapper label={label} labelElement="div" error={field.error} role="group" aria-label={label}>
      <Stack gap={6} mb={field.error ? 4 : 0}>
        {rows.map((row, index) => (
          <div key={row.key} className="pair">
            <TextInput
              aria-label={`Name of ${noun} ${index + 1}`}
              placeholder="Name"
              value={row.name}
              ref={invalidIf(faultOf(index))}
              error={faultOf(index)}
              onChange={({ target }) => change(rows.with(index, { ...row, name: target.value }))}
            />
            <Value
              {...{ label: `Value of ${noun} ${index + 1}`, hideLabel: true, required: true, placeholder: 'Value' }}
              field={field.quiet
                .at(row.name || `row ${row.key}`)
                .through(row.value === '' ? undefined : row.value, (value) =>
                  change(rows.with(index, { ...row, value })),
                )}
            />
            <RemoveButton label={`${noun} ${index + 1}`} onClick={() => change(rows.toSpliced(index, 1))} />
          </div>
        ))}
        <AddButton
          noun={noun}
          onClick={() => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, name: '', value: '' }])}
        />
      </Stack>
    </Input.Wrapper>
  );
}

interface EntriesFieldProps {
  field: Field;
  noun: string;
  blank: unknown;
  children: (entry: Field) => ReactNode;
}

/** A list of small forms. */
export function EntriesField({ field, noun, blank, children }: EntriesFieldProps): ReactNode {
  const entries = listOf(field.value);
  return (
    <Stack gap={8}>
      {entries.map((_entry, index) => (
        <Group
          key={index}
          className="inset grow-first"
          role="group"
          aria-label={`${noun} ${index + 1}`}
          gap={4}
          align="flex-start"
          wrap="nowrap"
          pr={4}
        >
          <Stack gap="xs">{children(field.at(index))}</Stack>
          <RemoveButton label={`${noun} ${index + 1}`} onClick={() => field.at(index).set(undefined)} />
        </Group>
      ))}
      <AddButton noun={noun} onClick={() => field.set([...entries, blank])} />
    </Stack>
  );
}
