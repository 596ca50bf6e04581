import type { DeadLetter } from '@morrow/contracts';
import type { Database, Queryable } from '@morrow/database';
import {
  findLetter,
  listLetters,
  removeLetter,
  type Position,
  type StoredLetter,
} from '../dead-letters/dead-letters.store.js';
import { countRemoved, noteKept, type Erasure } from './erasures.store.js';

const AT_ONCE = 100;
const NAMED_SUBJECT = /"subject"\s*:\s*("(?:[^"\\]|\\.)*"|[\d.]+)/g;
const NAMED_RUN = /"(?:run|id)":"([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/g;

type Letter = Pick<StoredLetter, 'topic' | 'key' | 'headers' | 'origin' | 'payload'>;

function parsed(text: string): unknown {
  try {
    return /^\d/.test(text) ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

const SUBJECTS_OF_RUNS = ['resolver.runs', 'log.runs']
  .map((table) => `select subject from ${table} where id = any($1::uuid[]) and subject is not null`)
  .join(' union ');

/** The subjects that a letter names as such: itself, or by way of a run. */
async function subjectsOf(db: Queryable, { topic, key, headers }: Letter, text: string): Promise<unknown[]> {
  const named = [...text.matchAll(NAMED_SUBJECT)].map(([, value = '']) => parsed(value));
  if (topic === 'events' || topic === 'sources') return [...named, headers?.ce_subject, key];
  const runs = [...text.matchAll(NAMED_RUN)].map(([, id]) => id);
  return [...named, ...(await db.query<{ subject: string }>(SUBJECTS_OF_RUNS, [runs])).map(({ subject }) => subject)];
}

/** Whether the id stands in the text as a whole word, as it is or as JSON or a form writes it. */
function mentions(text: string, subject: string): boolean {
  const spellings = [
    subject,
    JSON.stringify(subject).slice(1, -1),
    encodeURIComponent(subject),
    new URLSearchParams({ s: subject }).toString().slice(2),
  ];
  return [...new Set(spellings)].some((spelling) => {
    for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) {
      const [before, after] = [
        text.slice(Math.max(0, at - 2), at),
        text.slice(at + spelling.length, at + spelling.length + 2),
      ];
      if (!/[\p{L}\d_][.-]?$/u.test(before) && !/^[.-]?[\p{L}\d_]/u.test(after)) return true;
    }
    return false;
  });
}

/**
 * What could not be read or mapped has no subject, so a letter from outside is taken to be about whom it mentions. A bare
 * number may be any amount, and is only a `doubt`.
 */
export async function whoseIs(
  db: Queryable,
  letter: Letter,
  erasures: readonly Erasure[],
): Promise<{ owner?: Erasure; doubts: Erasure[] }> {
  const text = letter.payload.toString();
  const named = await subjectsOf(db, letter, text);
  const isFromOutside = letter.topic === 'events' || letter.topic === 'sources';
  const whole = [text, letter.key, ...Object.values(letter.origin?.query ?? {})].join('\n');
  const mentioned = isFromOutside ? erasures.filter(({ subject }) => mentions(whole, subject)) : [];
  const owner =
    erasures.find(({ subject }) => named.includes(subject)) ?? mentioned.find(({ subject }) => /\D/.test(subject));
  return { owner, doubts: owner ? [] : mentioned };
}

/** Must come before its runs are removed, through which the letters of their attempts are known. */
export async function* eraseLetters(database: Database, erasures: readonly Erasure[]): AsyncGenerator<void> {
  const workspace = erasures[0]?.workspace ?? '';
  for (let page: Position[] | undefined; page?.length !== 0; yield) {
    page = await listLetters(database, workspace, page?.at(-1), AT_ONCE);
    for (const { id } of page) {
      const letter = await findLetter(database, workspace, id);
      if (!letter) continue;
      const { owner, doubts } = await whoseIs(
        database,
        letter,
        erasures.filter(({ through }) => !letter.origin || letter.at <= through),
      );
      for (const erasure of doubts) await noteKept(database, erasure, 'letters', [id]);
      if (!owner) continue;
      await database.transaction(async (tx) => {
        if (await removeLetter(tx, workspace, letter)) await countRemoved(tx, owner, 'dead_letters', 1);
      });
    }
  }
}

/** Dead letters that the log could not take. There are few or none. */
export async function eraseParked(db: Queryable, erasures: readonly Erasure[]): Promise<void> {
  for (const { id } of await db.query<{ id: string }>('select id from messaging.parked')) {
    const [row] = await db.query<{ letter: Buffer }>('select letter from messaging.parked where id = $1', [id]);
    const letter = parsed(row?.letter.toString() ?? '') as Partial<DeadLetter> | null;
    if (letter?.workspace !== erasures[0]?.workspace || !letter?.topic) continue;
    const { owner } = await whoseIs(
      db,
      { ...letter, topic: letter.topic, payload: Buffer.from(letter.payload ?? '', 'base64') },
      erasures,
    );
    if (owner) await db.query('delete from messaging.parked where id = $1', [id]);
  }
}
