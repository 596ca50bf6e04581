import { SegmentedControl, Text, TextInput } from '@mantine/core';
import { ProblemError, type Morrow } from '@morrow/client';
import { useState, type ReactNode } from 'react';
import { DialogForm, type Field } from '../components/form-dialog.js';
import { href, navigate } from '../components/router.js';

async function create(client: Morrow, field: Field): Promise<void> {
  const name = field('name').trim().replace(/\s+/g, '-');
  const params = { name };
  // Saving would replace the draft of a workflow that already has the name.
  const taken = await client.request('GET /v1/workflows/{name}', { params }).catch((error: unknown) => {
    if (!(error instanceof ProblemError && error.status === 404)) throw error;
  });
  if (taken) throw new Error(`There is already a workflow named “${name}”.`);
  const event = field('event').trim();
  const body = {
    name,
    description: field('description').trim() || undefined,
    trigger: event ? { event } : { schedule: { every: 'day', at: '09:00' } },
    steps: [{ id: 'note', log: 'The run has started.' }],
  };
  await client.request('PUT /v1/workflows/{name}', { params, body });
  navigate(href(['workflows', name]));
}

export function NewWorkflowForm(): ReactNode {
  const [start, setStart] = useState('On an event');
  return (
    <DialogForm label="Create" act={create}>
      <TextInput name="name" label="Name" placeholder="review-request" required data-autofocus />
      <TextInput name="description" label="Description" />
      <SegmentedControl
        aria-label="It starts"
        data={['On an event', 'On a schedule']}
        value={start}
        onChange={setStart}
      />
      {start === 'On an event' ? (
        <TextInput name="event" label="Event type" placeholder="order.completed" pattern=".*\S.*" required />
      ) : (
        <Text c="dimmed">Every day at 09:00, until you change it on the next page.</Text>
      )}
    </DialogForm>
  );
}
