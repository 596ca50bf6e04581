import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseRefusal, TransientError } from '../errors.js';
import type { Server } from './server.js';
import { AS_USER, type Session } from './session.js';

/** `sole`: the only process, passing messages in memory. `shared`: one of a cluster, passing them over Kafka. */
export type ClaimKind = 'sole' | 'shared';

const RENEW_MS = 2000;
/** The server ends the session of a holder that has not renewed for so long, whatever TCP says of it. */
const LEASE_MS = 10_000;
/** For a holder that is just stopping. */
const PATIENCE_MS = 3000;
const RETRY_MS = 200;

const REFUSALS: Record<ClaimKind, string> = {
  sole: 'Another Morrow process is using this database. Without Kafka only one may run: stop the other, or set KAFKA_BROKERS for all.',
  shared: 'A Morrow process without Kafka is using this database. Stop it, or give it the same KAFKA_BROKERS.',
};

/** A query for the sessions that hold an advisory lock whose first key is made from one of the names. */
const holding = (names: string[], secondKey: string): string => `
  select pid from pg_locks
  where locktype = 'advisory' and granted and objsubid = 2 and objid::int ${secondKey}
    and classid::int in (${names.map((name) => `hashtext('${name}')`).join(', ')})
    and database = (select oid from pg_database where datname = current_database())`;

const LOCK = `hashtext('morrow'), hashtext('claim')`;
const HOLDERS = holding(['morrow'], `= hashtext('claim')`);
/** Processes of 0.1.0, which do not mark their sessions. */
export const UNMARKED_HOLDERS = `${HOLDERS} except ${holding(['morrow.sole', 'morrow.shared'], 'is not null')}`;
const DECLARED = 'morrow.declared';

/** A query for the serving processes that have not declared a number, in words. */
export const holdersWithout = (number: number): string => `
  select concat_ws(' ', 'Postgres pid', pid, 'from ' || host(client_addr)) as process
  from (${HOLDERS} except ${holding([DECLARED], `= ${number}`)}) others left join pg_stat_activity using (pid) order by pid`;

const RENEWALS = `${AS_USER};
  select string_agg(pid::text, ', ') as pids, max(state_change)::text as "renewedAt"
  from pg_stat_activity where pid in (${HOLDERS})`;

/**
 * An advisory lock on a session of its own. After an outage it is taken again, unless a rival got there first.
 *
 * Every session of the process also holds a lock that marks it as this process's. Whoever takes the claim ends the
 * marked sessions of its rivals, and a new session is marked before it checks the claim. So a process that has been
 * replaced has no session to write with, and no statement pays for that.
 */
export class Claim {
  private session?: Session;
  /** Why the lock could not be taken again. */
  private fault?: unknown;
  private declaration = '';
  private readonly stopping = new AbortController();
  private readonly mark: string;
  private readonly ownHolder: string;
  private readonly rivals: string;

  private constructor(
    private readonly server: Server,
    private readonly kind: ClaimKind,
  ) {
    const token = randomInt(2 ** 31);
    this.mark = `select pg_advisory_lock_shared(hashtext('morrow.${kind}'), ${token})`;
    this.ownHolder = `${HOLDERS} intersect ${holding([`morrow.${kind}`], `= ${token}`)}`;
    this.rivals = holding(kind === 'sole' ? ['morrow.sole', 'morrow.shared'] : ['morrow.sole'], `<> ${token}`);
  }

  static async take(server: Server, kind: ClaimKind, onLost: (error: Error) => void): Promise<Claim> {
    const claim = new Claim(server, kind);
    await claim.lock();
    void claim.keep(onLost);
    return claim;
  }

  /** Throws if the process must not work now. One of a cluster goes on with the sessions that it has. */
  demand(): void {
    if (this.kind === 'sole' && !this.session) throw this.notHeld();
  }

  /** Throws unless the new session may be used. */
  async admit(session: Session): Promise<void> {
    const holder = this.session;
    if (!holder) throw this.notHeld();
    if ((await session.rows(`${this.mark}; ${this.ownHolder}`)).length > 0) return;
    // The lock has lapsed, or is on a server that new connections no longer reach.
    await this.drop(holder);
    throw this.notHeld();
  }

  /** Shows a number to the other processes, for as long as this one holds its claim. */
  async declare(number: number): Promise<void> {
    this.declaration = `select pg_advisory_lock_shared(hashtext('${DECLARED}'), ${number})`;
    await this.session?.rows(this.declaration);
  }

  async release(): Promise<void> {
    this.stopping.abort();
    if (this.session) await this.drop(this.session);
  }

  private notHeld(): Error {
    const reason = 'Postgres cannot be used until this process has its lock on the database again.';
    return new TransientError(reason, { cause: this.fault });
  }

  private async lock(): Promise<void> {
    const session = await this.server.visit();
    try {
      await this.server.prepare(session);
      await session.rows(`set idle_session_timeout = ${LEASE_MS}; ${this.mark}; ${this.declaration}`);
      // The server may still hold this process's last session.
      await end(session, this.ownHolder);
      await this.awaitLock(session);
      await this.endRivals(session);
      this.stopping.signal.throwIfAborted();
    } catch (error) {
      await session.close();
      throw error;
    }
    session.on('error', () => void this.drop(session));
    this.session = session;
    this.fault = undefined;
  }

  /** Gives up on a holder that is seen to renew, or that outlasts a lease. */
  private async awaitLock(session: Session): Promise<void> {
    const tryLock = `select where pg_try_advisory_lock${this.kind === 'shared' ? '_shared' : ''}(${LOCK})`;
    const beganAt = performance.now();
    const renewals = new Set<string>();
    while ((await session.rows(tryLock)).length === 0) {
      const [holders] = await session.rows<{ pids: string | null; renewedAt: string | null }>(RENEWALS);
      if (holders?.renewedAt) renewals.add(holders.renewedAt);
      const waitedMs = performance.now() - beganAt;
      if (holders?.pids && waitedMs > (renewals.size > 1 ? PATIENCE_MS : LEASE_MS + RENEW_MS)) {
        const advice = renewals.size > 1 ? '' : ` If it is gone, end its session in Postgres (pid ${holders.pids}).`;
        throw new DatabaseRefusal(REFUSALS[this.kind] + advice);
      }
      await sleep(RETRY_MS, undefined, { signal: this.stopping.signal });
    }
  }

  private async endRivals(session: Session): Promise<void> {
    try {
      await end(session, this.rivals);
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== '42501') throw cause;
      const pids = (await session.rows<{ pid: number }>(this.rivals)).map(({ pid }) => pid).join(', ');
      throw new DatabaseRefusal(
        `A Morrow process that no longer answers has sessions in Postgres as another user. End them (pid ${pids}).`,
        { cause },
      );
    }
  }

  private drop(session: Session): Promise<void> {
    if (this.session === session) this.session = undefined;
    return session.close();
  }

  private async keep(onLost: (error: Error) => void): Promise<void> {
    const { signal } = this.stopping;
    let renewedAt = performance.now();
    for (;;) {
      await sleep(RETRY_MS, undefined, { signal, ref: false }).catch(() => undefined);
      if (signal.aborted) return;
      const { session } = this;
      if (session && performance.now() - renewedAt < RENEW_MS) continue;
      renewedAt = performance.now();
      try {
        await (session ? session.query('select 1') : this.lock());
      } catch (error) {
        this.fault = error;
        if (error instanceof DatabaseRefusal) return onLost(error);
        if (session) await this.drop(session);
      }
    }
  }
}

/** Resolves once the sessions that the query finds have gone. */
async function end(session: Session, pids: string): Promise<void> {
  const terminate = `${AS_USER}; select pg_terminate_backend(pid) from (${pids}) as sessions`;
  const deadline = performance.now() + LEASE_MS;
  while ((await session.rows(terminate)).length > 0) {
    if (performance.now() > deadline) throw new TransientError('Postgres does not end the sessions of an old process.');
    await sleep(RETRY_MS / 10);
  }
}
