import { Badge, Button, Group, NavLink, Stack, Title } from '@mantine/core';
import type { WorkflowVersionSummary } from '@morrow/client';
import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApi, useCursors } from '../api/reading.js';
import { DataText } from '../components/data-text.js';
import { Empty } from '../components/empty.js';
import { formatInstant } from '../components/format.js';
import { Loaded } from '../components/loaded.js';
import { asYaml } from './draft/source.js';
import { useEditor } from './editor.context.js';

interface Restoring {
  onRestored: () => void;
}

function Version({ version, onRestored }: Restoring & Pick<WorkflowVersionSummary, 'version'>): ReactNode {
  const { name, draft, canEdit } = useEditor();
  const result = useApi('GET /v1/workflows/{name}/versions/{version}', { params: { name, version } });
  function restore(source: string): void {
    draft.replace(asYaml(source));
    onRestored();
  }
  return (
    <Loaded result={result}>
      {({ source }) => (
        <Stack gap="sm" className="version">
          <Group justify="space-between">
            <Title order={2}>Version {version}</Title>
            {canEdit && (
              <Button
                variant="default"
                size="xs"
                disabled={asYaml(source) === draft.source}
                onClick={() => restore(source)}
              >
                Use as the draft
              </Button>
            )}
          </Group>
          <DataText label={`Version ${version}`} value={asYaml(source)} />
        </Stack>
      )}
    </Loaded>
  );
}

export function VersionsTab({ onRestored }: Restoring): ReactNode {
  const { name, saved } = useEditor();
  const newest = saved?.version;
  function waitingOn(version: number): string {
    const count = saved?.waitingRuns.find((runs) => runs.version === version)?.count;
    return count ? ` · ${count.toLocaleString()} waiting` : '';
  }
  const [chosen, choose] = useState<number>();
  const { cursor, forward, back } = useCursors(name);
  const versions = useApi(
    'GET /v1/workflows/{name}/versions',
    { params: { name }, query: { cursor, limit: 50 } },
    { enabled: !!newest },
  );
  if (!newest) {
    return (
      <Empty icon={History} title="Nothing is published yet">
        Publishing makes a version that never changes. A run stays on its version until it is moved.
      </Empty>
    );
  }
  return (
    <div className="editor-sided">
      <div>
        <Loaded result={versions}>
          {({ items, next }) => (
            <>
              {back && <NavLink component="button" label="Newer versions" onClick={back} />}
              {items.map(({ version, publishedAt }) => (
                <NavLink
                  key={version}
                  component="button"
                  active={version === (chosen ?? newest)}
                  label={`Version ${version}`}
                  description={formatInstant(publishedAt) + waitingOn(version)}
                  rightSection={version === newest && <Badge color="green">Newest</Badge>}
                  onClick={() => choose(version)}
                />
              ))}
              {next && <NavLink component="button" label="Older versions" onClick={() => forward(next)} />}
            </>
          )}
        </Loaded>
      </div>
      <div>
        <Version version={chosen ?? newest} onRestored={onRestored} />
      </div>
    </div>
  );
}
