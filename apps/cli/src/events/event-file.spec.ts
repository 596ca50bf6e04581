import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { linesOf } from '../lines.js';
import { eventsIn } from './event-file.js';

const folder = await mkdtemp(join(tmpdir(), 'morrow-events-'));
afterAll(() => rm(folder, { recursive: true }));

async function textsOf(content: string | Buffer, { name = 'events', ...options } = {}) {
  const path = join(folder, name);
  await writeFile(path, content);
  const texts = [];
  for await (const { text } of eventsIn({ path, batch: 'events', ...options })) texts.push(text);
  return texts;
}
const read = async (content: string | Buffer, options = {}) =>
  (await textsOf(content, options)).map((text) => JSON.parse(text));
const idsOf = async (content: string, options = {}) => (await read(content, options)).map(({ id }) => id);

describe('CSV', () => {
  const clean = 'type,subject,name,total\npaid,007,"Müller, Zoë",1.50\npaid,u2,"say ""hi""\ntwice",\n';

  it("makes five columns the event's, and the rest its data as text", async () => {
    const id = expect.stringMatching(/^[\da-f]{32}$/);
    expect(await read(clean)).toEqual([
      { id, type: 'paid', subject: '007', data: { name: 'Müller, Zoë', total: '1.50' } },
      { id, type: 'paid', subject: 'u2', data: { name: 'say "hi"\ntwice', total: '' } },
    ]);
    expect(
      await textsOf('ID,Source,type,time,orderId,__proto__,size\n1,shop,a,2027-01-01T00:00:00Z," x ",p,5" nail'),
    ).toEqual([
      '{"id":"1","source":"shop","type":"a","time":"2027-01-01T00:00:00Z","data":{"__proto__":"p","orderId":" x ","size":"5\\" nail"}}',
    ]);
    expect(await read('type\na\nb')).toMatchObject([{ type: 'a' }, { type: 'b' }]);
  });

  const separated = (by: string) => clean.replace(/,(?! )/g, by);
  it.each(
    Object.entries({
      semicolons: separated(';'),
      tabs: separated('\t'),
      bars: separated('|'),
      'spaces after commas': separated(', '),
      'a byte-order mark': `\uFEFF${clean}`,
      CRLF: clean.replaceAll('\n', '\r\n'),
      CR: clean.replaceAll('\n', '\r'),
      'header case': clean.replace('type,subject,name,total', 'Type,SUBJECT,Name,TOTAL'),
      'empty rows': `\n,,,\n${clean.replace('\npaid,u2', '\n\n , ,,\npaid,u2')}\n\n`,
      'a title': `Orders, by "type", March\nMade;1 April\n\n${separated(';')}`,
      'a hint for Excel': `sep=;\n${separated(';')}`,
      'empty columns': clean.replace('total', 'total,,').replace('1.50', '1.50,,'),
      'a repeated header': clean.replace('paid,u2', 'type,subject,name,total\npaid,u2'),
      'no last line break': clean.trimEnd(),
      'columns in another order': 'total,name,subject,type\n1.50,"Müller, Zoë",007,paid\n,"say ""hi""\ntwice",u2,paid',
    }),
  )('gives the same events, ids included, with %s', async (_, variant) => {
    expect(await textsOf(variant)).toEqual(await textsOf(clean));
  });

  it.each([
    ['name,total\nZoë,1', 1, 'one must be "type"'],
    ['Title\ntype,name,Name\na,b,c', 2, 'Two columns are named "name"'],
    ['type,name\na,"x\ny"\na,Müller, Zoë', 4, 'Cell 3 has no column'],
    ['type,name,total\na,b,1\nTotal: 1', 3, 'This row has 1 cell and the header 3'],
    ['type,name\na,"open\na,b', 2, 'A quote opens'],
    ['type,name\na,"open\na,"b"', 2, 'text after its closing quote'],
    ['type,n\na,1\nTotal,1', 3, 'a row of sums'],
    ['type,name\n,b', 2, 'type: Every event needs a type'],
    ['type,id\na,1.23457E+18', 2, 'A spreadsheet has rounded'],
    ['type,time\na,2027-03-14 09:30', 2, '--timezone'],
    ['type,time\na,03/04/2027 09:30 UTC', 2, '--date-order'],
    ['type,time\na,tomorrow', 2, 'not a whole date'],
    ['{"type":"a"}\n\n{"type":', 3, 'Not valid JSON'],
    ['[{"type":"a"},\n7]', 2, 'must be an object'],
    ['[{"type":"a"},\n{"type":"a"}', 1, 'The array that begins here does not end'],
    ['{"type":"a}\n{"type":"b"}', 1, 'A quote is not closed'],
    ['{"type":"a","Subject":"u1"}', 1, 'Did you mean "subject"?'],
  ])('names the line and the cause in %j', async (content, line, cause) => {
    await expect(read(content)).rejects.toMatchObject({ line, message: expect.stringContaining(cause) });
  });

  it('stops early at a quote that never closes, a line without end, and bytes that are not UTF-8', async () => {
    await expect(read(`type,a\nx,"${'y\n'.repeat(140_000)}"`)).rejects.toMatchObject({ line: 2 });
    await expect(read(`type,a\nx,${'y'.repeat(2_000_000)}`)).rejects.toThrow('characters at most');
    await expect(read(Buffer.from('type,a\nx,Zoë\n', 'latin1'))).rejects.toThrow('not valid');
  });

  it('reads a time as a spreadsheet wrote it, once it has one meaning', async () => {
    const options = { timezone: 'Europe/Berlin', dateOrder: 'dmy' };
    const events = await read('type;time\na;03/04/2021 09:30\na;2021-04-03 07:30:00 UTC', options);
    expect(events.map(({ time }) => time)).toEqual(['2021-04-03T07:30:00Z', '2021-04-03T07:30:00Z']);
  });

  it('reads back any quoted cells', async () => {
    const cell = fc.string({ unit: fc.constantFrom('a', 'é', ' ', '"', ',', ';', '\t', '\n') });
    const table = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(table, fc.constantFrom(',', ';', '\t', ', '), async (rows, separator) => {
        const lines = rows.map((row) => ['t', ...row.map((text) => `"${text.replaceAll('"', '""')}"`)]);
        const events = await read([['type', 'a', 'b'], ...lines].map((line) => line.join(separator)).join('\n'));
        expect(events.map(({ data }) => [data.a, data.b])).toEqual(rows);
      }),
      { seed: 10, numRuns: 200 },
    );
  });
});

it('finds the end of each event, wherever a read of the file cuts its strings', async () => {
  const notes = Array.from({ length: 40 }, (_, n) => '{"\\}\n'.repeat(3000 + n));
  const events = await read(notes.map((note) => JSON.stringify({ type: 'a', data: { note } })).join(''));
  expect(events.map(({ data }) => data.note)).toEqual(notes);
});

it('keeps the numbers of JSON Lines as they were written', async () => {
  const event = '{"id":9007199254740993,"type":"a","data":{"n":0.10000000000000000001,"m":1.50}}';
  expect(await textsOf(`\uFEFF\r\n  ${event}\r\n\r\n`)).toEqual([event]);
});

it('gives equal rows ids of their own, which they keep when rows are sorted, added or removed', async () => {
  const [first, second, third] = await idsOf('type,n\na,1\na,1\na,2');
  expect(first).not.toBe(second);
  expect(await idsOf('type,n\na,2\na,1\na,9\na,1')).toEqual([third, first, expect.any(String), second]);
  expect(await idsOf('type,n\na,1', { batch: 'another' })).not.toEqual([first]);
});

it('reads a JSON array of any size, on one line or many, as it does JSON Lines', async () => {
  const events = Array.from({ length: 3000 }, (_, n) => ({ type: 'a', data: { n, text: '\\"}], {\n€'.repeat(40) } }));
  const expected = await read(events.map((event) => JSON.stringify(event)).join('\n'));
  expect(expected).toMatchObject(events);
  expect(await read(JSON.stringify(events))).toEqual(expected);
  expect(await read(`\uFEFF${JSON.stringify(events, null, 2).replaceAll('\n', '\r\n')}`)).toEqual(expected);
  expect(await read('[ ]')).toEqual([]);
});

it.each([
  'subject,name\nu1,Zoë\nu2,\nu3,Ravi',
  'Users of March\n\nSubject;Name\nu1;Zoë\nu2;\nu3;Ravi\n',
  'Users of March\nsubject,name\nu1,Zoë\nu2,\nu3,Ravi',
  'sep=;\nsubject;name\n\nu1;Zoë\nu2;\nu3;Ravi',
  'Exported March 1, 2027\ntype,subject,name\n,u1,Zoë\n,u2,\n,u3,Ravi',
  'type,subject,name\n,u1,Zoë\njoined,u2,\n,u3,Ravi',
])('gives --type to the rows that have none in %j', async (content) => {
  const typed = await read('type,subject,name\njoined,u1,Zoë\njoined,u2,\njoined,u3,Ravi');
  expect(await read(content, { type: 'joined' })).toEqual(typed);
});

it('never takes a row for the header of a table without a type column', async () => {
  const options = { type: 'a' };
  expect(await read('subject,tags\nu1,a;b;c\nu2,d;e;f', options)).toMatchObject([{ subject: 'u1' }, { subject: 'u2' }]);
  await expect(read(',email\n0,a\n1,b', options)).rejects.toThrow('Cell 1 has no column');
  await expect(read('subject,name\nu1,Lee, Ann\nu2,Li, Bo', options)).rejects.toThrow('Cell 3 has no column');
  await expect(read('tags\na|b\nc|d', options)).rejects.toThrow('could be a title');
});

it('gives one id to every spelling of an event', async () => {
  expect(
    await idsOf('{ "time": "2027-01-01T05:30:00+05:30", "data": { "b": 1e1, "a": "\\u00e9" }, "type": "a" }'),
  ).toEqual(await idsOf('{"type":"a","time":"2027-01-01T00:00:00Z","data":{"a":"é","b":10}}'));
});

it('splits lines alike wherever the chunks end', async () => {
  async function* bytes() {
    for (const byte of Buffer.from('é\r\n\r\n€\rc\n')) yield Uint8Array.of(byte);
  }
  const texts = [];
  for await (const { text } of linesOf(bytes(), 10)) texts.push(text);
  expect(texts).toEqual(['é', '', '€', 'c']);
});
