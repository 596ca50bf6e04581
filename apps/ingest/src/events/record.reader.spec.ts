import { expect, it } from '@jest/globals';
import { readRecord } from './record.reader.js';

const record = (value, more = {}) => ({
  workspace: 'default',
  topic: 'morrow.events',
  partition: 2,
  offset: 17,
  timestamp: 1,
  acceptedAt: Date.parse('2027-06-01T00:00:00Z'),
  headers: {},
  value: value === null ? null : Buffer.from(value),
  ...more,
});
const eventOf = (...given) => readRecord(record(...given)).events[0];

it("makes an id from the record's place, so that a redelivery is known and a new topic's record is not", () => {
  const { id, time } = eventOf('{"type":"a"}');
  expect(time).toBe('2027-06-01T00:00:00Z');
  expect(eventOf('{"type":"a"}').id).toBe(id);
  for (const other of [{ topic: 'b' }, { partition: 3 }, { offset: 18 }, { timestamp: 5 }]) {
    expect(eventOf('{"type":"a"}', other).id).not.toBe(id);
  }
  expect(new Set(readRecord(record('[{"type":"a"},{"type":"a"}]')).events.map((event) => event.id)).size).toBe(2);
});

it('takes the key as the subject only when the event names none', () => {
  expect(eventOf('{"type":"morrow.subject.updated"}', { key: 'u1' }).subject).toBe('u1');
  expect(eventOf('{"type":"a","subject":"u2"}', { key: '\0\0\0\x07' }).subject).toBe('u2');
});

it('reads binary headers without decoding them', () => {
  const headers = { ce_type: 'a', ce_subject: 'a%20b', 'content-type': 'text/plain' };
  expect(eventOf('hi', { headers })).toMatchObject({ type: 'a', subject: 'a%20b', data: '"hi"' });
  expect(eventOf(null, { headers }).data).toBe('{}');
});

it.each([
  [null, {}, /empty/],
  ['\0\0{', {}, /JSON/],
  ['{"type":"a"}', { key: '\0\0\0\x07' }, /^key: /],
  ['{"type":"a"}', { key: Buffer.from([0xff, 0x41]).toString() }, /^key: .*not text/],
  ['{"typ":"a"}', {}, /Did you mean "type"/],
])('says why %j is no event', (value, more, reason) => {
  expect(readRecord(record(value, more))).toEqual({ events: [], failure: { reason: expect.stringMatching(reason) } });
});

it.each([
  [
    Buffer.concat([Buffer.from([0, 0, 0, 0, 7]), Buffer.from('{"type":"a"}')]),
    "Schema Registry's wire format, with the schema id 7",
  ],
  [Buffer.from('{"schema":{"type":"struct"},"payload":{"type":"a"}}'), "Kafka Connect's JSON converter"],
  [Buffer.from('{"before":null,"after":{},"source":{},"op":"c"}'), 'a Debezium change'],
])('names the format of a record that is wrapped (%#)', (value, format) => {
  expect(readRecord(record(value))).toEqual({ events: [], failure: { reason: expect.stringContaining(format) } });
});
