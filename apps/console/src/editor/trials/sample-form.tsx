import { Button, Stack, TextInput } from '@mantine/core';
import { type Morrow, parseJson, ProblemError, stringifyJson } from '@morrow/client';
import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAct } from '../../api/acting.js';
import { Field } from '../draft/field.js';
import { isMapping, mappingOf } from '../draft/value.js';
import { useEditor } from '../editor.context.js';
import { ParsedField } from '../forms/fields.js';
import type { Sample } from './sample.js';

function readJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    throw new Error('This is not valid JSON, so the last valid text is still in use.');
  }
}

function readAttributes(text: string): unknown {
  const value = readJson(text);
  if (!isMapping(value)) throw new Error('Attributes are a JSON object.');
  return value;
}

async function latestSample(client: Morrow, workflow: string): Promise<Sample> {
  const { items } = await client.request('GET /v1/runs', { query: { workflow, limit: 50 } });
  const id = items.find(({ test }) => !test)?.id;
  if (!id) throw new Error('This workflow has no run to take an event from.');
  const { event, subject = '' } = await client.request('GET /v1/runs/{id}', { params: { id } });
  try {
    const attributes = subject ? await client.request('GET /v1/subjects/{id}', { params: { id: subject } }) : {};
    return { subject, data: event?.data, attributes };
  } catch (error) {
    if (error instanceof ProblemError && error.status === 404) return { subject, data: event?.data, attributes: {} };
    throw error;
  }
}

/** A test run reads the stored subject, so only simulations take attributes from here. */
export function SampleForm({ withAttributes }: { withAttributes?: boolean }): ReactNode {
  const { name, saved, sample, setSample } = useEditor();
  const [loads, setLoads] = useState(0);
  const latest = useAct((client) => latestSample(client, name));
  const json = { code: true, rows: 3, show: (value: unknown) => stringifyJson(value, 2) };

  function take(found: Sample): void {
    setSample(found);
    setLoads(loads + 1);
  }

  return (
    <Stack gap="sm">
      <TextInput
        label="Subject"
        value={sample.subject}
        onChange={({ target }) => setSample({ ...sample, subject: target.value })}
      />
      <ParsedField
        key={`data ${loads}`}
        {...json}
        label="Event data"
        read={readJson}
        field={new Field(sample.data, (data) => setSample({ ...sample, data }))}
      />
      {withAttributes && (
        <ParsedField
          key={`attributes ${loads}`}
          {...json}
          label="The subject's attributes"
          read={readAttributes}
          field={
            new Field(sample.attributes, (attributes) => setSample({ ...sample, attributes: mappingOf(attributes) }))
          }
        />
      )}
      {saved?.published && (
        <Button
          variant="default"
          size="xs"
          w="fit-content"
          leftSection={<History size={14} />}
          loading={latest.isPending}
          onClick={() => latest.mutate(undefined, { onSuccess: take })}
        >
          Copy from the latest run
        </Button>
      )}
    </Stack>
  );
}
