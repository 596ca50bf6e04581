import { Controller, Module } from '@nestjs/common';
import { Catalog, SecretEntity, VersionEntity, withdraw, WorkflowEntity, WorkspaceEntity } from '@morrow/catalog';
import { newId, type Attempt, type AttemptResult } from '@morrow/contracts';
import { Database } from '@morrow/database';
import { Bus, Consumes, type Batch } from '@morrow/messaging';
import { startTestService } from '@morrow/service/testing';
import { checkWorkflow } from '@morrow/workflow';
import { until } from '../../../test/stack/until.js';
import { Admission } from './admission/admission.js';
import { ExecutorModule } from './executor.module.js';

export { startReceiver } from '../../../test/stack/receiver.js';
export { until };

export function attemptOf(request, more: Partial<Attempt> = {}): Attempt {
  const now = Date.now();
  return {
    workspace: 'default',
    workflow: 'w',
    run: newId(now),
    batch: newId(now),
    index: 0,
    step: 'call',
    number: 1,
    actionId: newId(now),
    request,
    dueAt: now,
    ...more,
  };
}

export function webhook(url, request = {}, more: Partial<Attempt> = {}): Attempt {
  const headers = { 'content-type': 'application/json' };
  return attemptOf(
    { kind: 'http', url, method: 'POST', headers, body: '{}', timeoutMs: 60_000, accept: [], ...request },
    more,
  );
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** A promise that the test resolves, with which a receiver holds its answers. */
export function gate() {
  let open!: () => void;
  const answer = new Promise<number>((resolve) => (open = () => resolve(200)));
  return { answer, open };
}

/** An executor, and a consumer that puts its results in `results`. */
export async function startExecutor(env = {}, results: AttemptResult[] = []) {
  @Controller()
  class Probe {
    @Consumes('results')
    async collect({ tx, messages }: Batch<AttemptResult>) {
      tx.afterCommit(() => void results.push(...messages));
    }
  }
  @Module({ controllers: [Probe] })
  class ProbeModule {}

  const service = await startTestService([ExecutorModule, ProbeModule], env);
  const database: Database = service.app.get(Database);
  const catalog: Catalog = service.app.get(Catalog);
  const bus: Bus = service.app.get(Bus);
  const workspace = 'default';
  const resultsOf = ({ run, step, number }: Attempt) =>
    results.filter((result) => result.run === run && result.step === step && result.number === number);

  async function outcomes(attempts: Attempt[]) {
    await until('the results', () => attempts.every((attempt) => resultsOf(attempt).length > 0), { everyMs: 10 });
    return attempts.map((attempt) => resultsOf(attempt)[0].outcome);
  }

  const changeWorkspace = (fields, more?: (tx, now: number) => Promise<unknown>) =>
    catalog.change(async ({ tx, revision, now }) => {
      await more?.(tx, now);
      await tx.manager.update(WorkspaceEntity, { name: workspace }, { ...fields, revision });
    });

  return {
    ...service,
    database,
    catalog,
    resultsOf,
    outcomes,
    changeWorkspace,
    /** Hands one batch to this very executor, and resolves once it is committed. */
    admit: (attempts: Attempt[]) => database.transaction((tx) => service.get(Admission).admit(tx, attempts)),
    async outcomeOf(attempt: Attempt) {
      await bus.publish('actions', [attempt]);
      return (await outcomes([attempt]))[0];
    },
    withdraw: (attempts: Attempt[]) => withdraw(database, attempts, database.now()),
    /** A login is given as `{ basic }` or `{ oauth2 }`. */
    saveSecret: (name: string, value: string | object, hosts = ['127.0.0.1']) =>
      changeWorkspace({}, (tx, savedAt) =>
        tx.manager.save(SecretEntity, {
          workspace,
          name,
          hosts,
          savedAt,
          kind: typeof value === 'string' ? 'value' : Object.keys(value)[0],
          sealed: catalog.vault.newest.seal(
            workspace,
            name,
            typeof value === 'string' ? value : JSON.stringify(Object.values(value)[0]),
          ),
        }),
      ),
    /** Publishes a workflow with the step `call`, or sets its switches, and answers with what its attempts carry. */
    async setSwitches(name: string, { enabled = true, disabledSteps = [] as string[] } = {}) {
      const checked = checkWorkflow({ name, trigger: { event: 'e' }, steps: [{ id: 'call', log: 'x' }] }, {});
      const document = JSON.stringify(checked.ok && checked.document);
      await catalog.change(async ({ tx, revision, now }) => {
        const id = { workspace, name, version: 1, publishedAt: now };
        const dates = { savedAt: now, firstPublishedAt: now, enabledAt: now };
        await tx.manager.save(WorkflowEntity, {
          ...id,
          ...dates,
          firstVersion: 1,
          enabled,
          disabledSteps,
          listensFor: [],
          revision,
        });
        await tx.manager.save(VersionEntity, { ...id, source: document, document });
      });
      return { workflow: name, version: 1, steps: ['call'] };
    },
    async count(where: string): Promise<number> {
      return (await database.query<{ count: number }>(`select count(*) from executor.attempts where ${where}`))[0]
        .count;
    },
  };
}

export type TestExecutor = Awaited<ReturnType<typeof startExecutor>>;
