import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCaller } from '../api/caller.js';
import { DataText } from '../components/data-text.js';
import { Section } from '../components/page.js';
import type { Typed } from './source-draft.js';

const LOOPBACK = /^(localhost|.*\.localhost|127\..*|\[::1\])$/;

/** Behind a proxy the server does not know its own address, while the browser has just used it. */
export function Address({ typed: { name, scheme, url, tokenHeader } }: { typed: Typed }): ReactNode {
  const { workspace } = useCaller();
  const own = new URL(`hooks/${workspace}/${encodeURIComponent(name.trim())}`, location.href.split('#')[0]).href;
  const address = (scheme === 'twilio' && url.trim()) || own;
  return (
    <Section title="Address" description="Give this to the sender.">
      {name.trim() ? (
        <Stack gap="xs">
          <DataText label="Webhook address" value={address} />
          {scheme === 'token' && !tokenHeader.trim() && (
            <Text c="dimmed">If it cannot send Authorization, add ?token= and the secret’s value.</Text>
          )}
          {address === own && LOOPBACK.test(location.hostname) && (
            <Text c="dimmed">
              Only this machine can reach that host. For a vendor, put your public one in its place.
            </Text>
          )}
        </Stack>
      ) : (
        <Text c="dimmed">It comes with the name.</Text>
      )}
    </Section>
  );
}
