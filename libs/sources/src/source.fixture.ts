import { parseJson } from '@morrow/json';
import { readSource } from '@morrow/workflow';
import { Source } from './source.js';

export const NOW = Date.UTC(2027, 2, 15, 9, 30);

export function sourceOf(document: object): Source {
  const checked = readSource(JSON.stringify({ source: 'mine', ...document }));
  if (!checked.ok) throw new Error(JSON.stringify(checked.errors));
  return new Source(checked.document);
}

const bytes = (value) =>
  value === null || value === undefined || Buffer.isBuffer(value)
    ? value
    : Buffer.from(typeof value === 'string' ? value : JSON.stringify(value));

/** The events with their data parsed, and any failure. */
export async function mapped(source: Source, body, { key, registry, ...more }: Record<string, unknown> = {}) {
  const input = { id: 'place', headers: {}, body: bytes(body), key: bytes(key), ...more };
  const workspace = { vars: { shop: 'north' }, settings: {} };
  const { events, failure, challenge } = await source.read(input, { workspace, registry, now: NOW });
  return { events: events.map((event) => ({ ...event, data: parseJson(event.data) })), ...failure, challenge };
}
