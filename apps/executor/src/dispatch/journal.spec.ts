import { afterAll, afterEach, expect, it, jest } from '@jest/globals';
import { Bus } from '@morrow/messaging';
import { insertAttempts } from '../attempts/attempts.store.js';
import { startExecutor, startReceiver, times, until, webhook } from '../executor.fixture.js';
import { findLostLeases } from '../upkeep/recovery.store.js';
import { Journal } from './journal.js';
import { appendEndings } from './journal.store.js';

const executor = await startExecutor();
const receiver = await startReceiver();
const { database } = executor;
afterEach(() => jest.restoreAllMocks());
afterAll(() => Promise.all([executor.close(), receiver.close()]));

it('takes the outcomes of a rush, and settles each once even if the rush never ends', async () => {
  jest.spyOn(executor.get(Bus).rush, 'isOn').mockReturnValue(true);
  const write = jest.spyOn(executor.get(Journal), 'write');
  const attempts = times(30, () => webhook(receiver.url));
  await executor.admit(attempts);
  expect(await executor.outcomes(attempts)).toMatchObject(Array(30).fill({ status: 200 }));
  expect(write).toHaveBeenCalled();
  expect(attempts.map((attempt) => executor.resultsOf(attempt).length)).toEqual(Array(30).fill(1));
  expect([await executor.count('body is not null'), await database.query('select from executor.journal')]).toEqual([
    0,
    [],
  ]);
});

it('keeps a dead executor from repeating what it had noted, but not what it had not', async () => {
  const [noted, cutOff] = times(2, () => webhook(`${receiver.url}/dead`));
  const claim = { lease: 9999, number: 1 };
  await database.transaction(async (tx) => {
    const rows = [noted, cutOff].map((attempt) => ({ attempt, endpoint: '', body: JSON.stringify(attempt) }));
    await insertAttempts(tx, rows, claim);
    expect(await findLostLeases(tx)).toEqual([9999]);
    await appendEndings(tx, [
      { attempt: noted, claim, hasSlot: true, beganAt: 1, endedAt: 2, outcome: { kind: 'done' } },
    ]);
    expect(await findLostLeases(tx)).toEqual([]);
  });
  expect(await executor.outcomes([noted, cutOff])).toMatchObject([{ kind: 'done' }, { status: 200 }]);
  await until('no row is unfinished', async () => (await executor.count('body is not null')) === 0);
  expect(receiver.hitsAt('/dead').map(({ id }) => id)).toEqual([cutOff.actionId]);
});
