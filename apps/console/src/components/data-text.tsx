import { ActionIcon, Box, CopyButton, Tooltip } from '@mantine/core';
import { stringifyJson } from '@morrow/client';
import { Check, Copy } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';

/** Anybody's data, always as text. Long integers keep their digits. */
export function DataText({ label, value }: { label: string; value: unknown }): ReactNode {
  const text = typeof value === 'string' ? value : stringifyJson(value, 2);
  return (
    <Box pos="relative">
      <pre className="data-text" role="group" aria-label={label} tabIndex={0} style={{ paddingRight: 36 }}>
        {text}
      </pre>
      {isSecureContext && (
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <Tooltip label={copied ? 'Copied' : 'Copy'}>
              <ActionIcon
                pos="absolute"
                top={6}
                right={6}
                variant="subtle"
                color="gray"
                aria-label={`Copy: ${label}`}
                onClick={copy}
              >
                {copied ? <Check size={14} /> : <Copy size={14} />}
              </ActionIcon>
            </Tooltip>
          )}
        </CopyButton>
      )}
    </Box>
  );
}

/** Names and values side by side. A name with no value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const known = Object.entries(of).filter(([, value]) => Boolean(value) || value === 0);
  return (
    <dl className="facts">
      {known.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
