import { Anchor, Box, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';

interface Headed {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

interface PageProps extends Headed {
  parent?: [label: string, href: string];
  badges?: ReactNode;
}

export function Page({ title, description, parent, badges, actions, children }: PageProps): ReactNode {
  useDocumentTitle(`${title} · Morrow`);
  return (
    <Stack gap="lg">
      <Group justify="space-between" align="flex-end">
        <Stack gap={4} miw={0}>
          {parent && (
            <Anchor href={parent[1]} c="dimmed" display="flex" w="fit-content" style={{ alignItems: 'center' }}>
              <ChevronLeft size={15} /> {parent[0]}
            </Anchor>
          )}
          <Group gap="sm">
            <Title order={1}>{title}</Title>
            {badges}
          </Group>
          {description && <Text c="dimmed">{description}</Text>}
        </Stack>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

/** A titled card. */
export function Section({ title, description, actions, children }: Headed): ReactNode {
  return (
    <Paper component="section" aria-label={title} withBorder p="lg" miw={0}>
      <Group justify="space-between" align="flex-start" mb="md">
        <Box flex="1 1 12rem">
          <Title order={2}>{title}</Title>
          {description && <Text c="dimmed">{description}</Text>}
        </Box>
        {actions}
      </Group>
      {children}
    </Paper>
  );
}
