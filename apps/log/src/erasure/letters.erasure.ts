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
  if (topic === 'sources') return [key];
  if (topic === 'events') return named.length > 0 ? named : [headers?.ce_subject ?? key];
  const runs = [...text.matchAll(NAMED_RUN)].map(([, id]) => id);
  return [...named, ...(await db.query<{ subject: string }>(SUBJECTS_OF_RUNS, [runs])).map(({ subject }) => subject)];
}

/** Whether the id is all of a value, in JSON or in a form. */
function isValueIn(text: string, subject: string): boolean {
  const quoted = JSON.stringify(subject);
  return (
    text.split(quoted).some((after, index) => index > 0 && !/^\s*:/.test(after)) ||
    [...new URLSearchParams(text).values()].includes(subject)
  );
}

function isWordIn(text: string, subject: string): boolean {
  const parts = text.split(subject);
  return parts.some(
    (after, index) =>
      index > 0 && !/^\.?[\p{L}\d_]/u.test(after) && !/[\p{L}\d_]\.?$/u.test(parts[index - 1]?.slice(-2) ?? ''),
  );
}

/**
 * What could not be read or mapped may name no subject. It is then taken to be about one whose id is all of a value in it,
 * unless that is a number, which may be any amount. Any other mention is only a doubt: the letter may be another's only copy.
 */
async function whoseIs(
  db: Queryable,
  letter: Letter,
  erasures: readonly Erasure[],
): Promise<{ owner?: Erasure; doubts: Erasure[] }> {
  const text = letter.payload.toString();
  const named = (await subjectsOf(db, letter, text)).filter((subject) => subject !== undefined);
  const owner = erasures.find(({ subject }) => named.includes(subject));
  if (owner || (letter.topic !== 'events' && letter.topic !== 'sources')) return { owner, doubts: [] };
  const texts = [text, letter.key ?? '', JSON.stringify(letter.origin?.query ?? {})];
  // A source's key need not be its subject.
  const isOpen = named.length === 0 || letter.topic === 'sources';
  return {
    owner: erasures.find(
      ({ subject }) => isOpen && /\D/.test(subject) && texts.some((each) => isValueIn(each, subject)),
    ),
    doubts: erasures.filter(({ subject }) => texts.some((each) => isWordIn(each, subject))),
  };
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
      for (const erasure of owner ? [] : doubts) await noteKept(database, erasure, 'letters', [id]);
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
