import type { TimeSettings } from '@morrow/time';

export interface Problem {
  /** Such as `steps[1].later.until`; empty for the document as a whole. */
  path: string;
  code: string;
  message: string;
  /** Both count from 1, and are known only for a document that was read from text. */
  line?: number;
  column?: number;
}

export interface Rejected {
  ok: false;
  errors: Problem[];
}

/** A `value` is written into a request and a `login` is its `auth`. One that can only `verify` is sent nowhere. */
export type SecretUse = 'value' | 'login' | 'verify';

/** What the workspace and the installation allow. Whatever is absent is not checked. */
export interface CheckOptions {
  settings?: TimeSettings;
  services?: { email: boolean; kafka: boolean };
  /** Whether there is a schema registry. */
  hasRegistry?: boolean;
  /** Topic names; one that ends in `*` allows every topic that starts so. */
  kafkaTopics?: readonly string[];
  /** Morrow's own topics are those that start with this and a dot. By default `morrow`. */
  topicPrefix?: string;
  /** Addresses, or `@domain` for all of a domain. */
  mailSenders?: readonly string[];
  /** The names of the stored secrets. */
  secrets?: readonly string[];
  /** What each of those is good for. */
  secretUses?: ReadonlyMap<string, SecretUse>;
}

export type Path = readonly PropertyKey[];

/** A problem whose path can still be followed through the document's text. */
export interface Finding {
  path: Path;
  code: string;
  message: string;
}

export const MOST_PROBLEMS = 100;

export function pathText(path: Path): string {
  const parts = path.map((key) => {
    if (typeof key === 'number') return `[${key}]`;
    return /^[\w-]+$/.test(String(key)) ? `.${String(key)}` : `[${JSON.stringify(String(key))}]`;
  });
  return parts.join('').replace(/^\./, '');
}

export const toProblem = ({ path, code, message }: Finding): Problem => ({ path: pathText(path), code, message });

/** A place in a document, as far as rules that only read the document need one. */
export interface Reporter<Self> {
  at(...keys: PropertyKey[]): Self;
  report(code: string, message: string): void;
}
