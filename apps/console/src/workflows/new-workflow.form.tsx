import { SegmentedControl, Text, TextInput } from '@mantine/core';
import type { Morrow } from '@morrow/client';
import { useState, type ReactNode } from 'react';
import { href, navigate } from '../api/address.js';
import { create } from '../api/saving.js';
import { DialogForm, type Field } from '../components/form-dialog.js';

async function createWorkflow(client: Morrow, field: Field): Promise<void> {
  const name = field('name').trim().replace(/\s+/g, '-');
  const event = field('event').trim();
  const body = {
    name,
    description: field('description').trim() || undefined,
    trigger: event ? { event } : { schedule: { every: 'day', at: '09:00' } },
    steps: [{ id: 'note', log: 'The run has started.' }],
  };
  await create(name, (free) => client.request('PUT /v1/workflows/{name}', { params: { name }, body, ...free }));
  navigate(href(['workflows', name]));
}

export function NewWorkflowForm(): ReactNode {
  const [start, setStart] = useState('On an event');
  const [type, setType] = useState('');
  return (
    <DialogForm label="Create" act={createWorkflow}>
      <TextInput name="name" label="Name" placeholder="review-request" required data-autofocus />
      <TextInput name="description" label="Description" />
      <SegmentedControl
        aria-label="It starts"
        data={['On an event', 'On a schedule']}
        value={start}
        onChange={setStart}
      />
      {start === 'On an event' ? (
        <TextInput
          name="event"
          label="Event type"
          placeholder="order.completed"
          pattern=".*\S.*"
          required
          value={type}
          onChange={({ target }) => setType(target.value)}
        />
      ) : (
        <Text c="dimmed">Every day at 09:00, until you change it on the next page.</Text>
      )}
    </DialogForm>
  );
}
