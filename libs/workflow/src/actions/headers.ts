import { z } from 'zod';
import { quote } from '../document/failure.js';
import { text } from '../document/fields.js';
import type { Render, Scope } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,200}$/;

export const headersSchema = z.record(text, text);

interface HeaderRules {
  /** Names that Morrow or the protocol sets. */
  reserved?: RegExp;
  /** The form in which names are compared. They are sent as written. */
  name?: (written: string) => string;
}

export function compileHeaders<Written, Value>(
  location: Location,
  headers: Record<string, Written> | undefined,
  { reserved, name: nameOf = (written) => written }: HeaderRules,
  compile: (location: Location, value: Written) => Render<Value>,
): Render<Record<string, Value>> {
  const seen = new Set<string>();
  const entries = Object.entries(headers ?? {}).map(([written, value]) => {
    const here = location.at('headers', written);
    const name = nameOf(written);
    if (!HEADER_NAME.test(written)) here.report('bad_header', `${quote(written)} is not a header name.`);
    else if (reserved?.test(name)) here.report('bad_header', `The header ${quote(written)} is one that Morrow sets.`);
    else if (seen.has(name)) here.report('bad_header', `The header ${quote(written)} appears twice.`);
    seen.add(name);
    return [written, here.part((part) => compile(part, value))] as const;
  });
  return (scope: Scope) => {
    const rendered: Record<string, Value> = {};
    for (const [name, value] of entries) rendered[name] = value(scope);
    return rendered;
  };
}
