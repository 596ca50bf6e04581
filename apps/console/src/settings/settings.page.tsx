import { Stack, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { href, useAddress } from '../api/address.js';
import { useCaller, useCan } from '../api/caller.js';
import { useApi } from '../api/reading.js';
import { AuditSection } from '../audit/audit.section.js';
import { Loaded } from '../components/loaded.js';
import { Page } from '../components/page.js';
import { DictionarySection } from './dictionary.section.js';
import { CALENDARS, SYNONYMS, VARIABLES } from './entry-kinds.js';
import { KeysSection } from './keys.section.js';
import { SecretsSection } from './secrets.section.js';
import { SigningSection } from './signing.section.js';
import { TimeSection } from './time.section.js';

export function SettingsPage(): ReactNode {
  const { query } = useAddress();
  const { workspace } = useCaller();
  const admin = useCan('admin');
  const result = useApi('GET /v1/workspace', {});
  const panels = {
    Time: (
      <Loaded result={result}>
        {(settings) => (
          <>
            <TimeSection settings={settings} />
            <DictionarySection kind={SYNONYMS} settings={settings} />
            <DictionarySection kind={CALENDARS} settings={settings} />
          </>
        )}
      </Loaded>
    ),
    Variables: (
      <Loaded result={result}>{(settings) => <DictionarySection kind={VARIABLES} settings={settings} />}</Loaded>
    ),
    Secrets: (
      <>
        <SecretsSection />
        {admin && <SigningSection />}
      </>
    ),
    ...(admin && { Keys: <KeysSection />, Audit: <AuditSection /> }),
  };
  const names = Object.keys(panels);
  const open = names.find((name) => name.toLowerCase() === query.tab) ?? 'Time';
  return (
    <Page title="Settings" description={`Of the workspace “${workspace}”.`}>
      <Tabs
        value={open}
        onChange={(name) => location.replace(href(['settings'], { tab: name?.toLowerCase() }))}
        keepMounted={false}
      >
        <Tabs.List mb="lg">
          {names.map((name) => (
            <Tabs.Tab key={name} value={name}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.entries(panels).map(([name, panel]) => (
          <Tabs.Panel key={name} value={name}>
            <Stack>{panel}</Stack>
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}
