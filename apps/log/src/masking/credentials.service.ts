import { setImmediate as breathe } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Echoes, isId, LIMITS, RUN_ERRORED, type MorrowEvent, type RunRecord } from '@morrow/contracts';
import type { Queryable } from '@morrow/database';
import { joinedOf } from '@morrow/engine';
import { readCollection } from '../history/collections.store.js';
import { attemptKey, type History } from '../history/history.js';
import { HistoryReader } from '../history/history.reader.js';
import { replayChain } from '../history/replay-chain.js';
import { fitting, listAttempts, readAttempts, readEvent, type LoggedStep } from '../history/steps.store.js';
import { Mask } from './mask.js';

/** Reading a large run costs as much as all its pages, so what was learnt from the latest ones is kept. */
const LARGE_RUNS_KEPT = 200;

interface Learnt {
  values: Set<string>;
  /** The keys of the attempts that have been read. */
  read: Set<string>;
  /** How many values there were when `echoes` was made. */
  size?: number;
  echoes?: Echoes;
}

/** An error's event has the id of its run, and an emitted event that of its action. */
export function raiserOf({ eventId, eventType }: Pick<RunRecord, 'eventId' | 'eventType'>): string | undefined {
  const id = eventType === RUN_ERRORED ? eventId : /^msg_([^_]+)_/.exec(eventId)?.[1];
  return id !== undefined && isId(id) ? id : undefined;
}

/** Knows the credentials of a whole run, whichever part of it is shown. */
@Injectable()
export class CredentialsService {
  private readonly large = new Map<string, Learnt>();

  constructor(private readonly reader: HistoryReader) {}

  /**
   * Those in the run's events and attempts, and in the runs that it stems from: by a replay, an `emit` or an error.
   * `cleanData` is an event's data that is known to hold none.
   */
  async of(db: Queryable, history: History, cleanData?: string): Promise<Echoes> {
    const learnt = this.recall(history);
    for (let next: History | undefined = history, depth = 0; next && depth <= LIMITS.emitDepth; depth++) {
      const { runs, first } = await replayChain(db, this.reader, next);
      for (const run of runs) await learn(db, run, learnt, cleanData);
      const raisedBy = first && raiserOf(first.history.run);
      next = raisedBy ? await this.reader.find(db, history.workspace, raisedBy) : undefined;
    }
    if (!learnt.echoes || learnt.size !== learnt.values.size) {
      [learnt.echoes, learnt.size] = [new Echoes(learnt.values), learnt.values.size];
    }
    return learnt.echoes;
  }

  async maskFor(db: Queryable, history: History): Promise<Mask> {
    return Mask.hiding(await this.of(db, history));
  }

  /** A list shows no payload. Only a note, or the reason for a retry, can repeat something from one. */
  async maskForList(db: Queryable, history: History, steps: readonly LoggedStep[]): Promise<Mask> {
    const mayRepeat = ({ step, attemptCount }: LoggedStep): boolean =>
      step.notes.length > 0 || (attemptCount > 0 && step.status === 'delayed');
    return history.run.notes.length > 0 || steps.some(mayRepeat) ? this.maskFor(db, history) : Mask.hiding([]);
  }

  private recall({ run, spilled }: History): Learnt {
    const learnt = this.large.get(run.id) ?? { values: new Set(), read: new Set() };
    this.large.delete(run.id);
    if (spilled) this.large.set(run.id, learnt);
    const [oldest] = this.large.keys();
    if (oldest !== undefined && this.large.size > LARGE_RUNS_KEPT) this.large.delete(oldest);
    return learnt;
  }
}

async function learn(db: Queryable, history: History, { values, read }: Learnt, cleanData?: string): Promise<void> {
  const { id } = history.run;
  const mask = Mask.learning(values);
  const event = read.has(id) ? undefined : await readEvent(db, history);
  if (event) {
    mask.event(event.data === cleanData ? { ...event, data: '' } : event);
    read.add(id);
  }
  const collects = history.spilled || history.steps.some(({ kind }) => kind === 'collect');
  const joined = collects ? await readCollection(db, history.workspace, joinedOf(id), '', LIMITS.loopItems) : [];
  for (const [, text] of joined) mask.event(JSON.parse(text) as MorrowEvent);
  const unread = (await listAttempts(db, history)).filter((attempt) => !read.has(`${id}/${attemptKey(attempt)}`));
  while (unread.length > 0) {
    const steps = new Set(unread.splice(0, Math.min(fitting(unread), 500)).map(({ step }) => step));
    for (const attempt of [...(await readAttempts(db, history, [...steps])).values()].flat()) {
      mask.attempt(attempt);
      read.add(`${id}/${attemptKey(attempt)}`);
      if (history.spilled) await breathe();
    }
  }
}
