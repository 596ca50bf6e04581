import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { mountDisk, runMorrow, sql, startStack, until } from '../stack/index.js';
import { startLocalPostgres } from '../stack/postgres.js';

function onSmallDisk(work) {
  const { folder, fill, makeRoom, remove } = mountDisk(250);
  return work(folder, fill, makeRoom).finally(remove);
}

/** Sends large events until the disk is full, makes room, and finds a wait for each event that was accepted. */
async function fillAndHeal({ api, kill }, fill: () => void, makeRoom: () => void, whileFull = async () => {}) {
  await api.publish('big', [{ id: 'pause', delay: '1 day' }]);
  fill();
  const accepted: string[] = [];
  const refusal = await until(
    'an event is refused',
    async () => {
      const subject = `u${accepted.length}`;
      const answer = await api.call('POST', '/v1/events', {
        type: 'big',
        subject,
        data: randomBytes(150_000).toString('base64'),
      });
      return answer.status === 202 ? void accepted.push(subject) : answer;
    },
    { everyMs: 1 },
  );
  expect(refusal).toMatchObject({ status: 503, text: expect.stringContaining('disk') });
  expect(await api.call('GET', '/health/ready')).toMatchObject({ status: 503, text: expect.stringContaining('disk') });
  expect((await api.call('GET', '/health/live')).status).toBe(200);
  await whileFull();

  makeRoom();
  await until('it is ready', async () => (await api.call('GET', '/health/ready')).status === 200);
  await until('it takes events', () => api.send({ id: 'last', type: 'big', subject: 'last' }));
  await api.untilWaits({ subject: 'last' });
  expect((await api.list('/v1/waits')).map(({ subject }) => subject)).toEqual(expect.arrayContaining(accepted));
  expect(await kill()).toEqual([0]);
}

it.concurrent('names the disk of the embedded database when it is full, and heals', () =>
  onSmallDisk(async (folder, fill, makeRoom) => {
    const stack = await startStack({ env: { MORROW_DATA: join(folder, 'data') } });
    async function askDoctor() {
      expect(await runMorrow(['doctor'], { env: stack.env })).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/failed +Disk/),
      });
    }
    await fillAndHeal(
      { api: stack.api, kill: () => stack.kill('SIGTERM') },
      () => fill(15),
      makeRoom,
      askDoctor,
    ).finally(() => stack.stop());
  }),
);

it.concurrent("names Postgres's disk when it is full, and heals", () =>
  onSmallDisk(async (folder, fill, makeRoom) => {
    const postgres = await startLocalPostgres();
    await sql(postgres.url, `copy (select where false) to program 'mkdir ${folder}/tables'`);
    await sql(postgres.url, `create tablespace small location '${folder}/tables'`);
    await sql(postgres.url, 'create database small tablespace small');
    const env = { DATABASE_URL: postgres.url.replace(/\w+$/, 'small') };
    const stack = await startStack({ mode: 'postgres', servers: { postgres }, env });
    await fillAndHeal({ api: stack.api, kill: () => stack.kill('SIGTERM') }, () => fill(2), makeRoom).finally(() =>
      stack.stop().then(postgres.stop),
    );
  }),
);
