import { Fieldset, Group, NativeSelect, Radio, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import type { FieldError } from '@morrow/client';
import type { ReactNode } from 'react';
import { Section } from '../components/page.js';
import { isWithin } from '../editor/draft/value.js';
import { SCHEMES } from './schemes.js';
import { SecretField } from './secret-field.js';
import { isUsed, type PartName, PARTS, type SourceDraft, type Typed } from './source-draft.js';

/** A field that takes the focus is scrolled clear of the bar with Save. */
const CLEAR = { scrollMarginBottom: 96 };
export const CODE = { input: { ...CLEAR, fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12.5 } };

const isAbout = ({ path }: FieldError, name: PartName): boolean => isWithin(path, PARTS[name].path.join('.'));

/** Those that no field of the form shows. */
export const withoutField = (problems: readonly FieldError[], typed: Typed): FieldError[] =>
  problems.filter(
    (problem) => !(Object.keys(PARTS) as PartName[]).some((name) => isUsed(name, typed) && isAbout(problem, name)),
  );

interface SourceFormProps {
  draft: SourceDraft;
  problems: readonly FieldError[];
  isNew: boolean;
  readOnly: boolean;
  onChange: (change: Partial<Typed>) => void;
}

export function SourceForm({
  draft: { typed, unread },
  problems,
  isNew,
  readOnly,
  onChange,
}: SourceFormProps): ReactNode {
  const errorOf = (name: PartName): string | undefined =>
    unread[name] ?? problems.find((problem) => isAbout(problem, name))?.message;
  const bound = (name: PartName): object => ({
    value: typed[name],
    error: errorOf(name),
    onChange: ({ target }: { target: { value: string } }) => onChange({ [name]: target.value }),
  });
  /** A text area, since a one-line input would drop the line breaks of what was written in YAML. */
  const code = (name: PartName, label: string, placeholder: string, description?: string): ReactNode =>
    isUsed(name, typed) && (
      <Textarea {...{ label, placeholder, description }} {...bound(name)} styles={CODE} spellCheck={false} autosize />
    );
  const line = (name: PartName, label: string, placeholder: string, description?: string): ReactNode =>
    isUsed(name, typed) && (
      <TextInput
        {...{ label, placeholder, description }}
        {...bound(name)}
        styles={{ input: CLEAR }}
        spellCheck={false}
        autoComplete="off"
      />
    );
  /** The first choice is the default, which the document need not spell out. */
  function select(name: PartName, label: string, choices: Record<string, string>): ReactNode {
    const value = typed[name] || (Object.keys(choices)[0] ?? '');
    const data = Object.entries({ ...choices, [value]: choices[value] ?? value });
    return (
      isUsed(name, typed) && (
        <NativeSelect
          label={label}
          {...bound(name)}
          value={value}
          data={data.map(([value, label]) => ({ value, label }))}
        />
      )
    );
  }
  const radios = (name: 'input' | 'makes', label: string, choices: Record<string, string>): ReactNode => (
    <Radio.Group label={label} value={typed[name]} onChange={(value) => onChange({ [name]: value })}>
      <Group mt={6}>
        {Object.entries(choices).map(([value, text]) => (
          <Radio key={value} value={value} label={text} />
        ))}
      </Group>
    </Radio.Group>
  );
  const isKafka = typed.input === 'kafka';
  const schemes = { ...SCHEMES, [typed.scheme]: SCHEMES[typed.scheme] ?? [typed.scheme] };
  return (
    <Fieldset variant="unstyled" disabled={readOnly} miw={0}>
      <Stack>
        <Section title="Input">
          <Stack gap="sm">
            {isNew && line('name', 'Name', 'stripe', 'It is part of the address, and the source of its events')}
            {line('description', 'Description', '')}
            {radios('input', 'It takes', { webhook: 'A webhook', kafka: 'A Kafka topic' })}
            {!isKafka && (
              <NativeSelect
                label="Verified as"
                data={Object.entries(schemes).map(([value, [label = value]]) => ({ value, label }))}
                value={typed.scheme}
                onChange={({ target }) => onChange({ scheme: target.value })}
              />
            )}
            {line('tokenHeader', 'Header', 'Authorization, or ?token= in the address')}
            {line(
              'url',
              'Address that Twilio calls',
              'As it arrives',
              'Only if a proxy changes it, since Twilio signs it',
            )}
            {isUsed('header', typed) && (
              <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
                {line('header', 'Header', 'X-Signature')}
                {line('prefix', 'Before the signature', 'Nothing')}
                {select('algorithm', 'Algorithm', {
                  sha256: 'SHA-256',
                  sha1: 'SHA-1',
                  sha384: 'SHA-384',
                  sha512: 'SHA-512',
                })}
                {select('encoding', 'Encoding', { hex: 'Hex', base64: 'Base64' })}
              </SimpleGrid>
            )}
            {!isKafka && (
              <SecretField
                names={typed.secret.split('\n').filter(Boolean)}
                onChange={(names) => onChange({ secret: names.join('\n') })}
                hint={SCHEMES[typed.scheme]?.[1]}
                error={errorOf('secret')}
              />
            )}
            {line('topic', 'Topic', 'shop.orders', 'One that this workspace is allowed')}
            {select('format', 'Format', { json: 'JSON, also from Kafka Connect', registry: 'By the schema registry' })}
            {select('from', 'It reads', {
              latest: 'What is written from now on',
              earliest: 'All that the topic holds',
            })}
          </Stack>
        </Section>
        <Section
          title="Mapping"
          description={`Tokens and conditions see body, headers, ${isKafka ? 'key, timestamp' : 'query'}, vars and now.`}
        >
          <Stack gap="sm">
            {code('each', 'For each of', 'The input as a whole', 'A list, such as body.events. Each is then item')}
            {code('if', 'Only if', 'Always', 'Such as body.livemode')}
            {radios('makes', 'It makes', { event: 'An event', subject: 'A change to a subject' })}
            {code('type', 'Type', isKafka ? 'The source’s name' : 'The vendor’s, or the source’s name')}
            {code('subject', 'Subject', isKafka ? 'The record’s key' : 'None', 'Such as {{ body.customer }}')}
            {code('data', 'Data', 'The body, or the item', 'A token, or a mapping in YAML or JSON')}
            {code('id', 'Event id', isKafka ? 'The record’s place' : 'The vendor’s', 'One id counts once')}
            {code('time', 'Time', 'When it came')}
            {code('subjectId', 'Subject’s id', '', 'Such as {{ key.id }}')}
            {code('attributes', 'Attributes', '', 'A token such as {{ body.after }}, or a mapping in YAML or JSON')}
            {code(
              'deleted',
              'Deleted if',
              'A tombstone, or Debezium’s deletion',
              'Deleting a subject cancels its runs',
            )}
          </Stack>
        </Section>
      </Stack>
    </Fieldset>
  );
}
