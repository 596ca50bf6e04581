import type { Topic } from '@morrow/contracts';
import type { KafkaMessage, Message } from 'kafkajs';
import type { EventRecord } from '../batch.js';
import { keyOf, MESSAGE_VERSION, payloadOf, unpack, unreadable, type EncodedParcel, type Parcel } from '../parcel.js';
import { partitionOf, shardOf } from '../shards.js';

const VERSION_HEADER = 'morrow-version';
const HEADERS = { [VERSION_HEADER]: String(MESSAGE_VERSION) };

/** `undefined` stands for a record that only a newer Morrow can read. */
export type Decode = (record: KafkaMessage, partition: number) => Parcel | undefined;

/** One record for each partition that any of the messages belongs to. */
export function encodeRecords(topic: Topic, parcels: readonly EncodedParcel[], partitionCount: number): Message[] {
  const lists: string[][] = [];
  for (const { messages, texts } of parcels) {
    texts.forEach((text, index) => {
      (lists[partitionOf(shardOf(keyOf(topic, messages[index])), partitionCount)] ??= []).push(text);
    });
  }
  return lists.flatMap((texts, partition) => [{ partition, value: Buffer.from(payloadOf(texts)), headers: HEADERS }]);
}

export const decodeInner: Decode = ({ value, headers }) => {
  const version = headers?.[VERSION_HEADER]?.toString() ?? '';
  if (version === HEADERS[VERSION_HEADER]) return unpack(value ?? '');
  if (/^\d+$/.test(version)) return undefined;
  return unreadable(value ?? '', `The record has no ${VERSION_HEADER} header, so Morrow did not write it.`);
};

export function eventDecoder(workspace: string, topic: string): Decode {
  return ({ key, value, headers = {}, offset, timestamp }, partition) => {
    // Kafka allows a header to repeat or to be null. As in its own clients, the last value counts.
    const texts = Object.entries(headers).flatMap(([name, values]) => {
      const last = Array.isArray(values) ? values.at(-1) : values;
      return last ? [[name, last.toString()] as const] : [];
    });
    const record: EventRecord = {
      workspace,
      topic,
      partition,
      offset: Number(offset),
      appendedAt: Number(timestamp),
      ...(key && { key: key.toString() }),
      headers: Object.fromEntries(texts),
      value,
    };
    return { messages: [record], bytes: value?.length ?? 0 };
  };
}
