import { Button, Group, Paper, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { href, navigate } from '../api/address.js';
import { Page } from '../components/page.js';
import { submitting } from '../components/submitting.js';

export function LookupPage(): ReactNode {
  const [typed, type] = useState('');
  const id = typed.trim();
  return (
    <Page title="Subjects" description="Whom or what events are about: what was sent to one, and why.">
      <Paper
        component="form"
        role="search"
        withBorder
        p="lg"
        onSubmit={submitting(() => navigate(href(['subjects', id])))}
      >
        <Group align="flex-end" gap="xs" maw={560}>
          <TextInput
            label="Subject"
            description="Its id in full, as its events have it, capitals included"
            placeholder="ada@example.com"
            flex="1 1 14rem"
            autoCapitalize="none"
            spellCheck={false}
            value={typed}
            onChange={({ target }) => type(target.value)}
          />
          <Button type="submit" disabled={!id}>
            Look up
          </Button>
        </Group>
      </Paper>
    </Page>
  );
}
