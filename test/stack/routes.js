export const SERVICES = ['ingest', 'resolver', 'timer', 'executor', 'log'];

/** Each path prefix has one owner. Whatever is not here is the log's, which serves the console at `/`. */
export const PREFIXES = {
  ingest: [
    '/v1/events',
    '/v1/workflows',
    '/v1/workspace',
    '/v1/workspaces',
    '/v1/keys',
    '/v1/secrets',
    '/v1/sources',
    '/v1/me',
    '/v1/audit',
    '/hooks',
  ],
  resolver: [
    '/v1/time',
    '/v1/subjects',
    '/v1/simulations',
    '/v1/waits',
    '/v1/pauses',
    '/v1/later',
    '/v1/schedules',
    '/v1/queues',
  ],
  log: ['/v1/runs', '/v1/actions', '/v1/dead-letters', '/v1/stats', '/v1/event-log', '/v1/backtests'],
};

export function ownerOf(path) {
  const prefix = /^(\/v1)?\/[^/?]+/.exec(path)?.[0];
  return Object.keys(PREFIXES).find((service) => PREFIXES[service].includes(prefix)) ?? 'log';
}
