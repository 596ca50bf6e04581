import { Alert, Anchor, Stack, Text, Textarea } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type MappedSample, type SourceDelivery, type SourceSample, stringifyJson } from '@morrow/client';
import { type ReactNode, useMemo, useState } from 'react';
import { href } from '../api/address.js';
import { LIVE_MS, useApi } from '../api/reading.js';
import { DataText, Facts } from '../components/data-text.js';
import { Failure } from '../components/failure.js';
import { counted, formatInstant } from '../components/format.js';
import { Loaded, Loading } from '../components/loaded.js';
import { Section } from '../components/page.js';
import { Deliveries } from './deliveries.js';
import { CODE } from './source.form.js';

const MOST_SHOWN = 3;

const asText = (value: unknown): string => (typeof value === 'string' ? value : stringifyJson(value, 2));

function Mapped({ mapped: { events, error } }: { mapped: MappedSample }): ReactNode {
  return (
    <>
      {error && (
        <Alert
          color="red"
          title={events.length > 0 ? 'Some items would become a dead letter' : 'It would become a dead letter'}
        >
          {error}
        </Alert>
      )}
      {!error && (
        <Text fw={600}>{events.length > 0 ? `It makes ${counted(events.length, 'event')}` : 'It is passed over'}</Text>
      )}
      {events.slice(0, MOST_SHOWN).map(({ type, subject, id, time, data }, index) => (
        <Stack key={index} gap="xs">
          <Facts of={{ Type: type, Subject: subject ?? 'None', Id: id, Time: formatInstant(time) }} />
          <DataText label="Mapped data" value={data} />
        </Stack>
      ))}
      {events.length > MOST_SHOWN && <Text c="dimmed">And {(events.length - MOST_SHOWN).toLocaleString()} more.</Text>}
    </>
  );
}

function Preview({ name, sample }: { name: string; sample: SourceSample }): ReactNode {
  const [body] = useDebouncedValue(sample, 300);
  const result = useApi('POST /v1/sources/{name}/test', { params: { name }, body }, { keepPrevious: true });
  if (result.error) return <Failure error={result.error} retry={result.refetch} />;
  return result.data ? <Mapped mapped={result.data} /> : <Loading />;
}

interface TrialProps {
  name: string;
  isStored: boolean;
  isKafka: boolean;
  /** The draft, unless it has problems. */
  document?: string;
}

/** The last deliveries, and what the draft makes of one. Until one is chosen or edited, that is the newest. */
export function Trial({ name, isStored, isKafka, document }: TrialProps): ReactNode {
  const result = useApi(
    'GET /v1/event-log/deliveries',
    { query: { source: name } },
    { everyMs: LIVE_MS, enabled: isStored },
  );
  const [own, setOwn] = useState<{ delivery?: SourceDelivery; body?: string; key?: string }>();
  const delivery = own ? own.delivery : result.data?.items.find(({ sample }) => sample);
  const given = delivery?.sample;
  const body = own?.body ?? (given ? asText(given.body) : '');
  const key = own?.key ?? (given?.key === undefined ? '' : asText(given.key));
  const sample = useMemo(() => ({ ...given, body, key: key || undefined, document }), [given, body, key, document]);
  const field = { styles: CODE, spellCheck: false, autosize: true };
  return (
    <>
      {isStored && (
        <Section
          title="Last deliveries"
          actions={<Anchor href={href(['events'], { source: name })}>All its events</Anchor>}
        >
          <Loaded result={result}>
            {({ items }) => (
              <Deliveries
                deliveries={items}
                chosen={delivery?.id}
                onChoose={(chosen) => setOwn({ delivery: chosen })}
              />
            )}
          </Loaded>
        </Section>
      )}
      <Section title="Preview" description="What the mapping makes of a sample, saved or not. Nothing is accepted.">
        <Stack gap="sm">
          <Textarea
            {...field}
            label="Sample body"
            description={given && 'Credentials in it are masked'}
            placeholder="Paste one, or wait for a delivery"
            minRows={3}
            maxRows={10}
            value={body}
            onChange={({ target }) => setOwn({ delivery, key, body: target.value })}
          />
          {isKafka && (
            <Textarea
              {...field}
              label="Sample key"
              maxRows={4}
              value={key}
              onChange={({ target }) => setOwn({ delivery, body, key: target.value })}
            />
          )}
          {given && (
            <details>
              <summary>Its headers{given.query && ' and query'}</summary>
              <DataText label="Sample headers" value={{ headers: given.headers, query: given.query }} />
            </details>
          )}
          <Stack role="group" aria-label="What it maps to" gap="sm">
            {(given ?? body.trim()) &&
              (document ? (
                <Preview {...{ name, sample }} />
              ) : (
                <Text c="dimmed">Mend the source to see what it makes.</Text>
              ))}
          </Stack>
        </Stack>
      </Section>
    </>
  );
}
