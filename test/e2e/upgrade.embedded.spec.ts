import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runMorrow, startReceiver, startSmtp, temporaryFolder, until } from '../stack/index.js';
import { ENCRYPTION_KEY } from '../upgrade/facts.js';
import { withOwnStack } from './stack.fixture.js';

const stored = fileURLToPath(new URL('../upgrade', import.meta.url));

it.each(readdirSync(stored).filter((name) => name.endsWith('.gz')))(
  'opens the export %s and finishes its waiting runs of every kind',
  async (name) => {
    const [receiver, smtp, folder] = [await startReceiver(), await startSmtp(), temporaryFolder('upgrade')];
    const env = {
      MORROW_DATA: folder,
      MORROW_ENCRYPTION_KEY: ENCRYPTION_KEY,
      SMTP_URL: smtp.url,
      MORROW_MAIL_FROM: 'morrow@example.com',
    };
    try {
      expect(await runMorrow(['import', join(stored, name)], { env })).toMatchObject({ code: 0, stderr: '' });
      await withOwnStack(
        async ({ api }) => {
          await api.untilEnded({ workflow: 'delay' });
          await api.send({ type: 'answered', subject: 'u1' });
          // A queue keeps its spacing after an outage, and a lock's next holder begins its delay only now.
          await until('every run has ended', async () => {
            for (const workflow of ['queue', 'lock']) await api.ok('POST', '/v1/waits/run-now', { workflow });
            return (await api.list('/v1/runs')).filter((run) => run.endedAt).length === 11;
          });
          const runs = await api.list('/v1/runs');
          expect(runs.filter((run) => run.status !== 'completed')).toMatchObject([
            { workflow: 'cancel-on', status: 'cancelled' },
          ]);
          const done = [];
          for (const { id } of await api.list('/v1/actions', { status: 'completed' })) {
            done.push((await api.get(`/v1/actions/${id}`)).attempts.at(-1).request.text);
          }
          expect(done.sort()).toEqual(
            ['delay 0', 'later', 'lock 4', 'lock 5', 'loop 1', 'loop 1', 'loop 1', 'queue 2', 'queue 3'].concat([
              'retry',
              'schedule',
              'wait-for 6',
            ]),
          );
          expect(smtp.mails.flatMap((mail) => mail.to).sort()).toEqual(['later@example.com', 'retry@example.com']);

          await api.publish('secret', [
            { id: 'call', http: { url: receiver.url, headers: { token: { secret: 'TOKEN' } } } },
          ]);
          await api.send({ type: 'secret' });
          expect(await receiver.untilHits('/')).toMatchObject([{ headers: { token: 'kept secret' } }]);
        },
        { env },
      );
    } finally {
      await Promise.all([receiver.close(), smtp.close()]);
      rmSync(folder, { recursive: true, force: true });
    }
  },
  400_000,
);
