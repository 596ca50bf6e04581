import {
  ActionIcon,
  Box,
  Divider,
  Group,
  NavLink,
  Stack,
  Text,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import {
  BookOpen,
  Cable,
  CalendarClock,
  Gauge,
  History,
  Hourglass,
  ListOrdered,
  LogOut,
  MailWarning,
  Moon,
  Pause,
  Radio,
  Settings,
  Sun,
  UserSearch,
  Workflow,
  Zap,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { mayLeave } from '../api/address.js';
import { useCaller } from '../api/caller.js';
import { useApi } from '../api/reading.js';
import { signOut } from '../api/session.js';
import { Brand } from './brand.js';

const ENTRIES: [section: string, label: string, icon: LucideIcon][] = [
  ['', 'Overview', Gauge],
  ['workflows', 'Workflows', Workflow],
  ['sources', 'Sources', Cable],
  ['events', 'Events', Radio],
  ['runs', 'Runs', History],
  ['actions', 'Actions', Zap],
  ['waits', 'Waits', Hourglass],
  ['pauses', 'Pauses', Pause],
  ['schedules', 'Schedules', CalendarClock],
  ['queues', 'Queues', ListOrdered],
  ['subjects', 'Subjects', UserSearch],
  ['dead-letters', 'Dead letters', MailWarning],
  ['settings', 'Settings', Settings],
];

function Tool({ label, icon: Icon, act }: { label: string; icon: LucideIcon; act: () => void }): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={act}>
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

export function Menu({ section, onChoose }: { section: string; onChoose: () => void }): ReactNode {
  const { workspace, role } = useCaller();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const schedules = useApi('GET /v1/schedules', { query: { limit: 1 } }, { everyMs: 30_000 });
  const entries = ENTRIES.filter(([name]) => name !== 'schedules' || schedules.data?.items.length);
  return (
    <>
      <Box px="xs" pt="xs" pb="lg" visibleFrom="sm">
        <Brand />
      </Box>
      <Stack gap={2} flex={1} style={{ overflowY: 'auto' }}>
        {entries.map(([name, label, Icon]) => (
          <NavLink
            key={name}
            href={`#/${name}`}
            label={label}
            leftSection={<Icon size={17} />}
            onClick={onChoose}
            aria-current={name === section ? 'page' : undefined}
          />
        ))}
      </Stack>
      <NavLink href="docs" target="_blank" label="API reference" leftSection={<BookOpen size={17} />} />
      <Divider my="xs" color="var(--line)" />
      <Group gap={4} wrap="nowrap" pl="sm">
        <Box flex={1} miw={0}>
          <Text fw={600} truncate>
            {workspace}
          </Text>
          <Text size="xs" c="dimmed">
            Signed in as {role}
          </Text>
        </Box>
        <Tool label={`Use the ${other} theme`} icon={other === 'dark' ? Moon : Sun} act={() => setColorScheme(other)} />
        <Tool label="Sign out" icon={LogOut} act={() => mayLeave() && signOut()} />
      </Group>
    </>
  );
}
