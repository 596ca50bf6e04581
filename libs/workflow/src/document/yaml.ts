import { parseJson, type Json } from '@morrow/json';
import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Node,
  type Pair,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { quote } from './failure.js';
import { pathText, type Path, type Problem, type Rejected } from './problem.js';
import { DEEPEST_DOCUMENT } from './shape.js';

export interface ParsedYaml {
  ok: true;
  value: Json;
  /** Where a path is in the text; for one that is not there, where the nearest thing around it is. */
  locate: (path: Path) => { line: number; column: number };
  /** A scalar as it was written. */
  sourceAt: (path: Path) => string | undefined;
}

class Unreadable extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly offset: number,
    readonly path: Path = [],
  ) {
    super(message);
  }
}

const QUOTE_TOKEN =
  'YAML reads a bare "{" as the start of a mapping. Put text with tokens in quotes: "{{ event.id }}".';
const JSON_NUMBER = /^-?(0|[1-9]\d*)?(\.\d*)?([eE][+-]?\d+)?$/;
/** The parser takes about a second for each 256 KiB of the densest text. */
const LONGEST_YAML = 1024 * 1024;
const ALIAS_ALLOWANCE = 500_000;

const offsetOf = (node: unknown): number => (node as Node | null)?.range?.[0] ?? 0;
const keyText = (key: Scalar): string => (typeof key.value === 'string' ? key.value : (key.source ?? ''));

/** What JSON would not call a number, such as `007`, `+4930123` or `0x1F`, stays the text that was written. */
function scalarOf({ value, source = '' }: Scalar): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (!JSON_NUMBER.test(source)) return source;
  if (typeof value === 'bigint') return parseJson(source);
  return Number.isFinite(value) ? (value as number) : source;
}

/** Builds JSON from YAML's nodes. What aliases repeat is counted, so that a small text cannot become a huge value. */
class Converter {
  private readonly anchors = new Map<string, Node>();
  readonly targets = new Map<Node, Node>();

  constructor(
    private readonly text: string,
    private allowance = text.length * 2 + ALIAS_ALLOWANCE,
  ) {}

  convert(node: unknown, path: Path, aliases = 0): Json {
    const unreadable = (code: string, message: string): Unreadable =>
      new Unreadable(code, message, offsetOf(node), path);
    this.allowance -= isScalar(node) ? 1 + (node.source?.length ?? 0) : 1;
    if (this.allowance < 0) throw unreadable('too_large', 'The aliases in this document repeat too much of it.');
    if (path.length + aliases > DEEPEST_DOCUMENT) {
      throw unreadable('too_deep', `The document is nested deeper than the limit of ${DEEPEST_DOCUMENT} levels.`);
    }
    if (isAlias(node)) {
      const target = this.targets.get(node) ?? this.anchors.get(node.source);
      if (!target)
        throw unreadable(
          'bad_yaml',
          `There is no anchor ${quote(node.source)}. Put text that starts with * in quotes.`,
        );
      this.targets.set(node, target);
      return this.convert(target, path, aliases + 1);
    }
    if (!isScalar(node) && !isSeq(node) && !isMap(node)) return null;
    if (node.tag && !node.tag.startsWith('tag:yaml.org')) {
      throw unreadable('bad_yaml', 'YAML reads a leading "!" as a tag. Put the text in quotes: "!has(subject.plan)".');
    }
    if (node.anchor && aliases === 0) this.anchors.set(node.anchor, node);
    if (isScalar(node)) return scalarOf(node);
    if (isSeq(node)) return node.items.map((item, index) => this.convert(item, [...path, index], aliases));
    return this.mapping(node, path, aliases);
  }

  private mapping(node: YAMLMap, path: Path, aliases: number): Json {
    const members = new Map<string, Json>();
    const own = new Set<string>();
    for (const { key, value } of node.items) {
      if (!isScalar(key) || this.text.startsWith('{%', offsetOf(node))) {
        const isToken = /^\{[{%]/.test(this.text.slice(offsetOf(node), offsetOf(node) + 2)) || isMap(key);
        throw new Unreadable('bad_yaml', isToken ? QUOTE_TOKEN : 'A key must be text.', offsetOf(node), path);
      }
      const name = keyText(key);
      if (own.has(name)) {
        throw new Unreadable('duplicate_key', `The key ${quote(name)} appears twice.`, offsetOf(key), [...path, name]);
      }
      own.add(name);
      const member = this.convert(value, [...path, name], aliases);
      if (name !== '<<' || key.type !== 'PLAIN') members.set(name, member);
      else this.merge(members, member, new Unreadable('bad_yaml', '"<<" merges mappings only.', offsetOf(key), path));
    }
    return Object.fromEntries(members);
  }

  private merge(members: Map<string, Json>, sources: Json, otherwise: Unreadable): void {
    for (const source of Array.isArray(sources) ? sources : [sources]) {
      if (typeof source !== 'object' || source === null || Array.isArray(source)) throw otherwise;
      for (const [name, value] of Object.entries(source)) if (!members.has(name)) members.set(name, value);
    }
  }
}

function syntaxMessage(error: YAMLError, text: string): string {
  const [at] = error.pos;
  const end = text.indexOf('\n', at);
  const line = text.slice(text.lastIndexOf('\n', at - 1) + 1, end < 0 ? undefined : end).slice(0, 2000);
  const unquoted = line.replace(/"[^"]*"|'[^']*'/g, '');
  if (error.code === 'TAB_AS_INDENT') return 'YAML is indented with spaces, and this line has a tab.';
  if (error.code === 'MULTIPLE_DOCS') return 'The text holds several YAML documents. Put each in a file of its own.';
  if (error.code === 'RESOURCE_EXHAUSTION')
    return `The document is nested deeper than the limit of ${DEEPEST_DOCUMENT} levels.`;
  if (line.startsWith('```')) return 'This line is a Markdown fence. Remove it, and the one that closes it.';
  if (/^\s*\/\//.test(line)) return 'A comment starts with "#", in JSON too.';
  if (unquoted.includes('\u00a0')) return 'This line has a no-break space. Replace it with an ordinary one.';
  if (/\{[{%]/.test(unquoted)) return QUOTE_TOKEN;
  if (/:\s+!/.test(unquoted)) return 'YAML reads a leading "!" as a tag. Put the text in quotes: "!has(subject.plan)".';
  if (error.code === 'BLOCK_AS_IMPLICIT_KEY')
    return `${error.message}. Check the indentation, and put text that holds ": " in quotes.`;
  return `${error.message.slice(0, 200)}.`;
}

/** Reads YAML, and so JSON, without losing digits or keys. */
export function parseYaml(given: string, bytes: number = LONGEST_YAML): ParsedYaml | Rejected {
  if (Buffer.byteLength(given) > bytes) {
    const message = `The document is larger than the limit of ${bytes / 1024} KiB.`;
    return { ok: false, errors: [{ path: '', code: 'too_large', message, line: 1, column: 1 }] };
  }
  const text = given.replace(/^\uFEFF/, '').replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  const converter = new Converter(text);
  const position = (offset: number): { line: number; column: number } => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const rejected = ({ path, code, message, offset }: Unreadable): Rejected => {
    const problem: Problem = { path: pathText(path), code, message, ...position(offset) };
    return { ok: false, errors: [problem] };
  };
  let root: unknown;
  let value: Json;
  try {
    if (text.includes('\0')) throw new Unreadable('bad_yaml', 'The text holds NUL characters. Save it as UTF-8.', 0);
    // Duplicates are found while converting: the parser's own search takes quadratic time.
    const options = { lineCounter, intAsBigInt: true, uniqueKeys: false, prettyErrors: false, resolveKnownTags: false };
    const document = parseDocument(text, { ...options, schema: 'core', logLevel: 'error' });
    const [error] = document.errors;
    if (error) throw new Unreadable('bad_yaml', syntaxMessage(error, text), error.pos[0]);
    root = document.contents;
    value = converter.convert(root, []);
  } catch (error) {
    if (error instanceof RangeError)
      return rejected(new Unreadable('too_deep', 'The document is nested too deeply.', 0));
    if (error instanceof Unreadable) return rejected(error);
    throw error;
  }

  const pairs = new Map<YAMLMap, Map<string, Pair>>();
  function pairOf(map: YAMLMap, key: PropertyKey): Pair | undefined {
    if (!pairs.has(map)) pairs.set(map, new Map(map.items.map((pair) => [keyText(pair.key as Scalar), pair])));
    return pairs.get(map)?.get(String(key));
  }
  function find(path: Path): { node: unknown; offset: number } {
    let node = root;
    let offset = offsetOf(root);
    for (const key of path) {
      const pair = isMap(node) ? pairOf(node, key) : undefined;
      node = isSeq(node) ? node.items[key as number] : pair?.value;
      if (pair ?? node) offset = offsetOf(pair?.key ?? node);
      if (isAlias(node)) node = converter.targets.get(node);
    }
    return { node, offset };
  }
  return {
    ok: true,
    value,
    locate: (path) => position(find(path).offset),
    sourceAt(path) {
      const { node } = find(path);
      return isScalar(node) ? node.source : undefined;
    },
  };
}
