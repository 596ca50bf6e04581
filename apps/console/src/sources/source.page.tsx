import { Alert, Badge, Button, Grid, Group, Stack, Tabs, Text, Textarea } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { Morrow, Source } from '@morrow/client';
import { SearchX, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { useAct } from '../api/acting.js';
import { guardLeaving, href, navigate } from '../api/address.js';
import { useCan } from '../api/caller.js';
import { LIVE_MS, useApi, useOptional } from '../api/reading.js';
import { type Condition, create, save } from '../api/saving.js';
import { ActButton } from '../components/act-button.js';
import { Empty } from '../components/empty.js';
import { Failure } from '../components/failure.js';
import { Loaded } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { asYaml } from '../editor/draft/source.js';
import { Address } from './address.js';
import { draftOf, filledIn, openDraft, type Typed } from './source-draft.js';
import { CODE, SourceForm, withoutField } from './source.form.js';
import { Trial } from './trial.js';

const PARENT: [string, string] = ['Sources', '#/sources'];

function store(client: Morrow, name: string, body: string, base?: Source): Promise<Source> {
  const params = { name };
  const write = (condition: Condition): Promise<Source> =>
    client.request('PUT /v1/sources/{name}', { params, body, ...condition });
  if (!base) return create(name, write);
  const read = (): ReturnType<typeof client.tagged<'GET /v1/sources/{name}'>> =>
    client.tagged('GET /v1/sources/{name}', { params });
  return save({ what: `the source “${name}”`, base, read, view: ({ text }) => asYaml(text), mine: body, write });
}

/** What saving does to a reader's place, where that is more than going on. */
function newPlace({ input, topic, from }: Typed, before?: Typed): string | undefined {
  if (input !== 'kafka' || from !== 'earliest') return undefined;
  const goesOn = before?.input === 'kafka' && before.topic === topic.trim() && before.from === from;
  return goesOn ? undefined : 'Saving reads the whole topic from its start, and its old records can start runs.';
}

function DeleteSource({ name, onDeleted }: { name: string; onDeleted: () => void }): ReactNode {
  return (
    <ActButton
      needs="admin"
      size="sm"
      icon={Trash2}
      ask={{
        title: 'Delete this source?',
        body: `Nothing more is taken for “${name}”, and its last deliveries are removed. The runs that it started go on.`,
        label: 'Delete source',
        danger: true,
      }}
      act={(client) => client.request('DELETE /v1/sources/{name}', { params: { name } }).then(onDeleted)}
      done="The source is deleted."
    >
      Delete
    </ActButton>
  );
}

/** `now` is the source as the server has it, of which only the fault is followed: the draft is the user's. */
function Workbench({ opened, now }: { opened?: Source; now?: Source | null }): ReactNode {
  const [base, setBase] = useState(() => ({ stored: opened, draft: openDraft(opened?.text) }));
  const [draft, setDraft] = useState(base.draft);
  const { text, typed, fault } = draft;
  const name = base.stored?.name ?? typed.name.trim();
  const canEdit = useCan('admin');
  const isUnread = Object.keys(draft.unread).length > 0;
  const isDirty = text !== base.draft.text || isUnread;

  const release = useRef<() => void>(undefined);
  useEffect(() => {
    release.current = isDirty ? guardLeaving('Leave without saving your changes to this source?') : undefined;
    return release.current;
  }, [isDirty]);
  function leave(to: string): void {
    release.current?.();
    navigate(to);
  }

  const [[checkedName, checked]] = useDebouncedValue(
    useMemo(() => [name, text] as const, [name, text]),
    300,
  );
  const input = { params: { name: checkedName }, body: checked };
  const check = useApi('POST /v1/sources/{name}/check', input, { enabled: /\w/.test(checkedName), keepPrevious: true });
  const problems = (name && check.data?.errors) || [];
  const saving = useAct((client) => store(client, name, text, base.stored), {
    done: 'The source is saved, and in force.',
  });
  function onSuccess(stored: Source): void {
    setBase({ stored, draft });
    if (!base.stored) leave(href(['sources', name]));
  }

  const [tab, setTab] = useState<string | null>('form');
  const isChecked = checked === text && !check.isPlaceholderData;
  const loose = tab === 'yaml' ? problems : isChecked ? withoutField(problems, typed) : [];
  const place = newPlace(typed, base.stored && base.draft.typed);
  return (
    <Page
      title={base.stored?.name ?? 'New source'}
      parent={PARENT}
      description="A source is in force as soon as it is saved."
      actions={base.stored && <DeleteSource name={name} onDeleted={() => leave('#/sources')} />}
    >
      {now === null && <Alert color="orange">Somebody has deleted this source. Saving brings it back.</Alert>}
      {now?.fault && (
        <Alert color="red" title="It is not working">
          {now.fault}
        </Alert>
      )}
      <Grid>
        <Grid.Col span={{ base: 12, md: 6 }}>
          <Tabs value={tab} onChange={setTab} keepMounted={false}>
            <Tabs.List mb="md">
              <Tabs.Tab value="form">Form</Tabs.Tab>
              <Tabs.Tab value="yaml">YAML</Tabs.Tab>
            </Tabs.List>
            <Tabs.Panel value="form">
              {fault ? (
                <Text c="dimmed">The form is back once the YAML can be read. {fault}</Text>
              ) : (
                <SourceForm
                  {...{ draft, problems, isNew: !base.stored, readOnly: !canEdit }}
                  onChange={(change) => setDraft((present) => filledIn(present, change))}
                />
              )}
            </Tabs.Panel>
            <Tabs.Panel value="yaml">
              <Textarea
                aria-label="Source YAML"
                styles={CODE}
                spellCheck={false}
                autosize
                minRows={12}
                readOnly={!canEdit}
                value={text}
                onChange={({ target }) => setDraft(draftOf(target.value, typed))}
              />
            </Tabs.Panel>
          </Tabs>
          {canEdit && (
            <Stack pos="sticky" bottom={0} py="sm" gap="xs" bg="var(--page)" style={{ zIndex: 2 }}>
              <Failure title="It could not be checked" error={check.error} retry={check.refetch} />
              {loose.length > 0 && (
                <Alert color="red" mah="25dvh" tabIndex={0} style={{ overflowY: 'auto' }}>
                  {loose.map(({ path, message }, index) => (
                    <Text key={index}>{path ? `${path}: ${message}` : message}</Text>
                  ))}
                </Alert>
              )}
              {place && <Alert color="orange">{place}</Alert>}
              <Group>
                <Button
                  loading={saving.isPending}
                  disabled={!name || isUnread || !(isDirty || now === null)}
                  onClick={() => saving.mutate(undefined, { onSuccess })}
                >
                  Save
                </Button>
                {isDirty && <Badge color="orange">Not saved</Badge>}
              </Group>
            </Stack>
          )}
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 6 }}>
          <Stack>
            {typed.input === 'webhook' && <Address typed={{ ...typed, name }} />}
            <Trial
              name={checkedName}
              isStored={!!base.stored}
              isKafka={typed.input === 'kafka'}
              document={name && check.data?.valid && !isUnread ? checked : undefined}
            />
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function StoredSource({ name }: { name: string }): ReactNode {
  const result = useOptional('GET /v1/sources/{name}', { params: { name } }, () => LIVE_MS);
  // Not from the cache, which may have a text from before the last save.
  const [opened, open] = useState<Source>();
  if (!opened && result.data && result.isFetchedAfterMount) open(result.data);
  if (opened) return <Workbench opened={opened} now={result.data} />;
  return (
    <Page title={name} parent={PARENT}>
      <Loaded result={result}>
        {(found) =>
          !found && (
            <Empty icon={SearchX} title="There is no such source">
              It may have been deleted.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

/** Without a name, it is a new one. */
export const SourcePage = ({ name }: { name?: string }): ReactNode =>
  name ? <StoredSource name={name} /> : <Workbench />;
