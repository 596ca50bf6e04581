import type { Topic } from '@morrow/contracts';
import type { Message } from 'kafkajs';
import type { EventRecord } from '../messages/batch.js';
import { keyOf, payloadOf, unpack, unreadable, VERSION_OF, type Chunk, type EncodedChunk } from '../messages/chunk.js';
import { partitionOf, shardOf } from '../messages/shards.js';
import type { FetchedRecord } from './patches/batch.decoder.js';

const VERSION_HEADER = 'morrow-version';

/** `undefined` stands for a record that only a newer Morrow can read. */
export type Decode = (record: FetchedRecord, partition: number) => Chunk | undefined;

/** One record for each partition that any of the messages belongs to. */
export function encodeRecords(topic: Topic, chunks: readonly EncodedChunk[], partitionCount: number): Message[] {
  const lists: string[][] = [];
  for (const { messages, texts } of chunks) {
    texts.forEach((text, index) => {
      (lists[partitionOf(shardOf(keyOf(topic, messages[index])), partitionCount)] ??= []).push(text);
    });
  }
  const headers = { [VERSION_HEADER]: String(VERSION_OF[topic]) };
  return lists.flatMap((texts, partition) => [{ partition, value: Buffer.from(payloadOf(texts)), headers }]);
}

/** A record of no messages. */
export const encodeNothing = (partition: number): Message => ({
  partition,
  value: payloadOf([]),
  headers: { [VERSION_HEADER]: '0' },
});

export function innerDecoder(topic: Topic): Decode {
  return ({ value, headers, unreadable: reason }) => {
    if (reason) return unreadable(value ?? '', reason);
    const version = headers?.[VERSION_HEADER]?.toString() ?? '';
    if (!/^\d+$/.test(version)) {
      return unreadable(value ?? '', `The record has no ${VERSION_HEADER} header, so Morrow did not write it.`);
    }
    if (Number(version) > VERSION_OF[topic]) return undefined;
    return Number(version) < VERSION_OF[topic] ? { messages: [], bytes: 0 } : unpack(value ?? '');
  };
}

/**
 * A producer's own stamp can be anything, so a record that the broker did not stamp is accepted as it is read, and never
 * before the one that was read before it. None is accepted before its source was there.
 */
export function eventDecoder(head: Pick<EventRecord, 'workspace' | 'topic' | 'of'>, now: () => number): Decode {
  const { workspace, topic, of } = head;
  let readAt = 0;
  return ({ key, value, headers, offset, timestamp, hasAppendTime, unreadable: reason }, partition) => {
    const texts = Object.entries(headers).flatMap(([name, text]) => (text ? [[name, text.toString()] as const] : []));
    const record: EventRecord = {
      workspace,
      topic,
      of,
      partition,
      offset: Number(offset),
      timestamp: Number(timestamp),
      acceptedAt: hasAppendTime ? Math.max(Number(timestamp), of?.since ?? 0) : (readAt = Math.max(readAt, now())),
      hasAppendTime,
      unreadable: reason,
      key: key ?? undefined,
      headers: Object.fromEntries(texts),
      value,
    };
    return { messages: [record], bytes: value?.length ?? 0 };
  };
}
