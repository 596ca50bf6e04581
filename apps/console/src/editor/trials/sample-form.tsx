import { Button, NativeSelect, Stack, TextInput } from '@mantine/core';
import { type Morrow, parseJson, stringifyJson } from '@morrow/client';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAct } from '../../api/acting.js';
import { Field } from '../draft/field.js';
import { isMapping, mappingOf } from '../draft/value.js';
import { useEditor } from '../editor.context.js';
import { ParsedField } from '../forms/fields.js';
import { type Sample, triggerTypes } from './sample.js';

function readJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    throw new Error('This is not valid JSON.');
  }
}

function readAttributes(text: string): unknown {
  const value = readJson(text);
  if (!isMapping(value)) throw new Error('Attributes are a JSON object.');
  return value;
}

function readAnswer(text: string): unknown {
  const value = readJson(text);
  if (isMapping(value) && Object.keys(value).every((key) => ['status', 'headers', 'body'].includes(key))) return value;
  throw new Error('An answer has a status, headers and a body: { "status": 200, "body": { "id": 7 } }.');
}

async function latestSample(client: Morrow, workflow: string): Promise<Partial<Sample>> {
  const { items } = await client.request('GET /v1/runs', { query: { workflow, limit: 50 } });
  const id = items.find(({ test }) => !test)?.id;
  if (!id) throw new Error('This workflow has no run to take an event from.');
  const { event, subject = '' } = await client.request('GET /v1/runs/{id}', { params: { id } });
  return { type: event?.type, subject, data: event?.data };
}

interface JsonFieldProps {
  label: string;
  hint?: string;
  value: unknown;
  onChange: (value: unknown) => void;
  read?: (text: string) => unknown;
}

export function JsonField({ value, onChange, read = readJson, ...props }: JsonFieldProps): ReactNode {
  const show = (shown: unknown): string => stringifyJson(shown, 2);
  return <ParsedField code rows={3} {...{ show, read, ...props }} field={new Field(value, onChange)} />;
}

interface SampleFormProps {
  /** A test run reads the stored subject, so only simulations take attributes from here. */
  withAttributes?: boolean;
  /** The ids of the steps whose answers count. By default, all that are read. */
  answers?: readonly string[];
}

export function SampleForm({ withAttributes, answers }: SampleFormProps): ReactNode {
  const { name, saved, draft, sample, changeSample } = useEditor();
  const latest = useAct((client) => latestSample(client, name));
  const types = triggerTypes(draft.value);
  return (
    <Stack gap="sm">
      {types.length > 1 && (
        <NativeSelect
          label="Event type"
          data={types}
          value={sample.type}
          onChange={({ target }) => changeSample({ type: target.value })}
        />
      )}
      <TextInput
        label="Subject"
        value={sample.subject}
        onChange={({ target }) => changeSample({ subject: target.value })}
      />
      <JsonField label="Event data" value={sample.data} onChange={(data) => changeSample({ data })} />
      {withAttributes && (
        <JsonField
          label="The subject's attributes"
          read={readAttributes}
          value={sample.attributes}
          onChange={(attributes) => changeSample({ attributes: mappingOf(attributes) })}
        />
      )}
      {(answers ?? Object.keys(sample.responses)).map((id) => (
        <JsonField
          key={id}
          label={`Answer to ${id}`}
          read={readAnswer}
          value={sample.responses[id]}
          onChange={(answer = {}) => changeSample({ responses: { [id]: answer } })}
        />
      ))}
      {saved?.published && (
        <Button
          variant="default"
          size="xs"
          w="fit-content"
          leftSection={<History size={14} />}
          loading={latest.isPending}
          onClick={() =>
            latest.mutate(undefined, { onSuccess: (found) => changeSample({ ...found, attributes: undefined }) })
          }
        >
          Copy from the latest run
        </Button>
      )}
    </Stack>
  );
}
