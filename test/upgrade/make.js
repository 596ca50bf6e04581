// Makes the stored export of this version: `node test/upgrade/make.js`, after a build.
// Once a version is released its file never changes, since every later version must open it and finish its runs.
import { readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { freePort, runMorrow, startStack, until } from '../stack/index.js';
import { clockAt, ENCRYPTION_KEY } from './facts.js';

const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const file = fileURLToPath(new URL(`${version}.jsonl.gz`, import.meta.url));

const stack = await startStack({
  env: {
    MORROW_ENCRYPTION_KEY: ENCRYPTION_KEY,
    // Nothing listens there, which is what leaves a mail waiting for its retry.
    SMTP_URL: `smtp://127.0.0.1:${await freePort()}`,
    MORROW_MAIL_FROM: 'morrow@example.com',
    // In the past wherever the tests run.
    NODE_OPTIONS: clockAt('2025-01-01T12:00:00Z'),
  },
});

// What is overdue runs as soon as the import is served, so no action names a port: each is a mail or a line of the log.
const mail = (name) => ({ to: `${name}@example.com`, subject: name, text: name });
const note = (name, more) => ({ id: 'note', log: `${name} {{ event.data.n }}`, ...more });

try {
  const { api } = stack;
  await api.ok('PUT', '/v1/secrets/TOKEN', { value: 'kept secret', hosts: ['127.0.0.1'] });
  await api.publish('delay', [note('delay', { delay: '1 day' })]);
  await api.publish('loop', [{ id: 'each', loop: [1, 2, 3], steps: [note('loop', { delay: '1 day' })] }]);
  await api.publish('queue', [note('queue', { delay: { for: '1 hour', queue: 'line' } })]);
  await api.publish('lock', [{ id: 'held', lock: 'door', steps: [note('lock', { delay: '1 day' })] }]);
  await api.publish('wait-for', [
    { id: 'answer', waitFor: { event: 'answered', match: 'subject', timeout: '9 years' } },
    note('wait-for', { if: '!steps.answer.output.timedOut' }),
  ]);
  await api.publish('cancel-on', [note('cancel-on', { delay: '9 years' })], {
    cancelOn: [{ event: 'answered', match: 'subject' }],
  });
  await api.publish('retry', [{ id: 'mail', email: mail('retry'), retry: { backoff: '1 hour' } }]);
  await api.publish('schedule', [{ id: 'note', log: 'schedule' }], {
    trigger: { schedule: { cron: '0 0 1 2 *', missed: 'latest' } },
  });
  await api.ok('PUT', '/v1/later/call', { delay: '1 day', email: mail('later') });
  await api.publish('collect', [{ id: 'note', log: 'collect {{ events | size }}' }], { collect: { for: '1 day' } });
  await api.publish('repeat', [{ id: 'rounds', repeat: { every: '1 day', times: 2 }, steps: [note('repeat')] }]);
  await api.publish('cap', [note('cap', { log: 'cap', cap: { limit: 1, per: '1 year' }, delay: '1 day' })]);
  await api.publish('paused', [note('paused')]);
  await api.ok('POST', '/v1/pauses', { workflow: 'paused', reason: 'kept' });

  const types = ['delay', 'loop', 'queue', 'queue', 'lock', 'lock', 'wait-for', 'cancel-on', 'retry'];
  types.push('collect', 'collect', 'repeat', 'cap', 'cap', 'paused');
  await api.send(types.map((type, n) => ({ id: `event-${n}`, type, subject: 'u1', data: { n } })));
  await until('all runs wait', async () => (await api.list('/v1/runs', { status: 'waiting' })).length === 15);
  await until('all waits are listed', async () => (await api.list('/v1/waits')).length >= 17);
  await stack.kill('SIGTERM');

  rmSync(file, { force: true });
  const { code, stderr } = await runMorrow(['export', file], { env: stack.env });
  console.error(stderr);
  process.exitCode = code;
} finally {
  await stack.stop();
}
