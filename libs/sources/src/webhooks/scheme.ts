import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import type { Json, JsonObject } from '@morrow/json';
import type { SourceInput } from '../input.js';

export interface HookRequest {
  /** The path and the query, as they were sent. */
  url: string;
  headers: Record<string, string>;
  body: Buffer;
}

/** What a request offers in proof that its sender knows a secret. */
export interface Proof {
  /** Any one will do. */
  offered: Buffer[];
  /** What a sender who knows this secret could have offered. */
  expected(secret: string): Buffer[];
  /** In seconds, where the scheme signs it. */
  sentAt?: string;
}

export interface Reply {
  contentType: string;
  body: string;
}

export interface Usual {
  id?: Json;
  /** The parts of the type. Those that are not text are left out. */
  type?: (Json | undefined)[];
}

/** How one kind of sender signs, and what its requests are like. */
export interface Scheme {
  proofOf(request: HookRequest): Proof;
  /** The headers that hold the proof. Neither tokens nor dead letters have them. */
  proofIn: readonly string[];
  /** A form may hold the whole body, as JSON in the field `payload`. */
  hasPayload?: true;
  usual?(body: JsonObject, input: SourceInput): Usual;
  /** The answer to a request that only tests the address. */
  challenge?(body: JsonObject): Reply | undefined;
  /** For a sender that acts on the answer. */
  reply?: Reply;
}

export function hmac(algorithm: string, key: string | Buffer, ...parts: (string | Buffer)[]): Buffer {
  return parts.reduce((digest, part) => digest.update(part), createHmac(algorithm, key)).digest();
}

/** Digests are compared, so that not even a token's length shows in the time taken. */
export const isSame = (a: Buffer, b: Buffer): boolean =>
  timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'));

/** The rest of each text that begins with the prefix. */
export const after = (prefix: string, texts: readonly (string | undefined)[]): string[] =>
  texts.flatMap((text) => (text?.startsWith(prefix) ? text.slice(prefix.length) : []));

export const decoded = (encoding: BufferEncoding, texts: readonly string[]): Buffer[] =>
  texts.map((text) => Buffer.from(text, encoding));
