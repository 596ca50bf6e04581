import { Button, Group, Menu, Text } from '@mantine/core';
import type { FieldError } from '@morrow/client';
import { Check, CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../components/format.js';
import { useEditor } from './editor.context.js';

/** The server's verdict on the draft, with a way to each thing that it finds wrong. */
export function Problems({ onPick }: { onPick: (problem: FieldError) => void }): ReactNode {
  const { problems } = useEditor();
  if (problems.length === 0) {
    return (
      <Group gap={4} mr={6} c="dimmed" fz="xs">
        <Check size={14} /> No problems
      </Group>
    );
  }
  return (
    <Menu withInitialFocusPlaceholder={false} position="bottom-end" width={420} shadow="md">
      <Menu.Target>
        <Button color="red" variant="light" size="xs" leftSection={<CircleAlert size={14} />}>
          {counted(problems.length, 'problem')}
        </Button>
      </Menu.Target>
      <Menu.Dropdown className="editor-menu">
        {problems.map((problem, index) => (
          <Menu.Item key={index} onClick={() => onPick(problem)}>
            <Text>{problem.message}</Text>
            <Text size="xs" c="dimmed" ff="monospace">
              {[problem.path, problem.line && `line ${problem.line}`].filter(Boolean).join(' · ')}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
