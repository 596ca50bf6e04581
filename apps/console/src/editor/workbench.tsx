import { ActionIcon, Alert, Button, Group, Paper, Tabs, Text, Tooltip } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import type { FieldError, Workflow, WorkspaceSettings } from '@morrow/client';
import { Code, History, ListChecks, Play, Redo2, Settings2, Undo2, Workflow as WorkflowIcon } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { href, useAddress } from '../api/address.js';
import { useCan } from '../api/caller.js';
import { Empty } from '../components/empty.js';
import { Loading } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { Canvas } from './canvas/canvas.js';
import { ownerOf, type Step } from './draft/outline.js';
import { asYaml, writeYaml } from './draft/source.js';
import { blankWorkflow } from './draft/step.edits.js';
import { useDraft } from './draft/use-draft.js';
import { mappingOf, textOf } from './draft/value.js';
import { EditorContext, type Editor } from './editor.context.js';
import { FormPanel } from './forms/form-panel.js';
import { focusForm, isFormComplete } from './forms/open-form.js';
import { HeaderActions, HeaderBadges } from './header.js';
import { Problems } from './problems.js';
import { useSaving } from './publishing/use-saving.js';
import { RunsTab } from './runs-tab.js';
import { PreviewTab } from './trials/preview-tab.js';
import { TestDialog } from './trials/test-dialog.js';
import { useSample } from './trials/use-sample.js';
import { usePreview } from './use-preview.js';
import { VersionsTab } from './versions-tab.js';

const YamlTab = lazy(async () => ({ default: (await import('./yaml/yaml-tab.js')).YamlTab }));

const TABS = [
  ['canvas', 'Canvas', WorkflowIcon],
  ['yaml', 'YAML', Code],
  ['preview', 'Preview', Play],
  ['runs', 'Runs', ListChecks],
  ['versions', 'Versions', History],
] as const;
const NO_PROBLEMS: FieldError[] = [];

interface WorkbenchProps {
  name: string;
  saved?: Workflow;
  workspace: WorkspaceSettings;
}

export function Workbench({ name, saved, workspace }: WorkbenchProps): ReactNode {
  const canEdit = useCan('admin');
  const { query, setQuery } = useAddress();
  const tab = TABS.find(([key]) => key === query.tab)?.[0] ?? 'canvas';
  const showTab = (key: string | null): void => setQuery({ tab: key === 'canvas' || !key ? undefined : key });

  const [initial] = useState(() => (saved ? asYaml(saved.draft.source) : writeYaml(blankWorkflow(name))));
  const draft = useDraft(initial);
  const saving = useSaving(name, { source: initial, workflow: saved }, draft.source);
  const check = usePreview('POST /v1/workflows/{name}/check', { params: { name }, body: draft.source });
  const [sample, changeSample] = useSample(name, draft.value);
  const [aside] = useState(() => new Map<string, unknown>());
  const [chosen, select] = useState('trigger');
  const [testing, setTesting] = useState<{ step?: Step }>();
  const [sought, setSought] = useState<FieldError>();

  const { timezone, dateOrder } = mappingOf(draft.value);
  const editor: Editor = {
    name,
    saved,
    draft,
    canEdit,
    problems: check.data?.errors ?? NO_PROBLEMS,
    settings: {
      ...workspace,
      timezone: textOf(timezone) || workspace.timezone,
      dateOrder: dateOrder === 'dmy' || dateOrder === 'mdy' ? dateOrder : workspace.dateOrder,
    },
    sample,
    changeSample,
    aside,
    selected: chosen === 'settings' || draft.steps.some(({ key }) => key === chosen) ? chosen : 'trigger',
    select,
    test: (step) => void (isFormComplete() && setTesting({ step })),
  };

  function goTo(problem: FieldError): void {
    if (!isFormComplete()) return;
    setSought({ ...problem });
    select(ownerOf(problem.path, draft.steps));
    // An unknown key has no field, and a fault in the text no path.
    if (tab !== 'yaml') showTab(draft.fault || problem.code === 'unknown_key' ? 'yaml' : 'canvas');
  }

  useHotkeys([['mod+S', () => canEdit && saving.saveDraft()]], [], true);
  useHotkeys([
    ['mod+Z', () => draft.undo?.()],
    ['mod+shift+Z', () => draft.redo?.()],
  ]);

  return (
    <EditorContext value={editor}>
      <Page
        title={name}
        parent={['Workflows', href(['workflows'])]}
        badges={<HeaderBadges isDirty={saving.isDirty} />}
        actions={<HeaderActions saving={saving} />}
      >
        {check.error && (
          <Alert color="red" title="The draft could not be checked">
            {check.error.message}
          </Alert>
        )}
        <Paper withBorder className="editor">
          <Tabs
            value={tab}
            onChange={(key) => isFormComplete() && showTab(key)}
            keepMounted={false}
            className="editor-tabs"
          >
            <div className="editor-bar">
              <Tabs.List aria-label="Views of the workflow">
                {TABS.map(([key, label, Icon]) => (
                  <Tabs.Tab key={key} value={key} leftSection={<Icon size={15} />}>
                    {label}
                  </Tabs.Tab>
                ))}
              </Tabs.List>
              <Group gap={6}>
                {check.data && <Problems warnings={check.data.warnings} onPick={goTo} />}
                {canEdit &&
                  (
                    [
                      ['Undo', Undo2, draft.undo],
                      ['Redo', Redo2, draft.redo],
                    ] as const
                  ).map(([label, Icon, act]) => (
                    <Tooltip key={label} label={label}>
                      <ActionIcon variant="default" size={30} aria-label={label} disabled={!act} onClick={act}>
                        <Icon size={15} />
                      </ActionIcon>
                    </Tooltip>
                  ))}
                <Button
                  variant="default"
                  size="xs"
                  leftSection={<Settings2 size={14} />}
                  onClick={() => {
                    if (!isFormComplete()) return;
                    select('settings');
                    showTab('canvas');
                    focusForm();
                  }}
                >
                  Workflow settings
                </Button>
              </Group>
            </div>
            <Tabs.Panel value="canvas">
              {draft.fault ? (
                <Empty
                  icon={Code}
                  title="The YAML cannot be read"
                  action={<Button onClick={() => showTab('yaml')}>Open the YAML</Button>}
                >
                  <Text span>{draft.fault}</Text>
                </Empty>
              ) : (
                <div className="editor-split">
                  <Canvas />
                  <FormPanel key={`${editor.selected} ${draft.epoch}`} />
                </div>
              )}
            </Tabs.Panel>
            <Tabs.Panel value="yaml">
              <Suspense fallback={<Loading />}>
                <YamlTab
                  problems={check.isCurrent ? editor.problems : undefined}
                  warnings={check.data?.warnings}
                  sought={sought}
                />
              </Suspense>
            </Tabs.Panel>
            <Tabs.Panel value="preview">
              <PreviewTab />
            </Tabs.Panel>
            <Tabs.Panel value="runs">
              <RunsTab />
            </Tabs.Panel>
            <Tabs.Panel value="versions">
              <VersionsTab onRestored={() => showTab('canvas')} />
            </Tabs.Panel>
          </Tabs>
        </Paper>
        {testing && <TestDialog step={testing.step} onClose={() => setTesting(undefined)} />}
      </Page>
    </EditorContext>
  );
}
