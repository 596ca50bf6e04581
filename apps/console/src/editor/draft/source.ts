import {
  Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Pair,
  parseDocument,
  type ScalarTag,
  type Tags,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { commentsIn, inPlaceOf, joined } from './comments.js';
import { isMapping, isSame, type Mapping, memberOf, type Path, textOf, valueAt } from './value.js';

const numberOf = (text: string): number | bigint =>
  /^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : Number(text);

/** Numbers as the server reads them: `007` and `+4930123` are text, and every number is written back as it was. */
const jsonNumber: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  test: /^-?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/,
  identify: (value) => typeof value === 'number' || typeof value === 'bigint',
  resolve: numberOf,
  stringify: ({ value, source }) => (source && numberOf(source) === value ? source : textOf(value)),
};

const READING = {
  schema: 'core',
  merge: true,
  logLevel: 'error',
  aliasDuplicateObjects: false,
  customTags: (tags: Tags): Tags => [
    ...tags.filter((tag) => typeof tag === 'string' || !/:(int|float)$/.test(tag.tag)),
    jsonNumber,
  ],
} as const;
const WRITING = { lineWidth: 0, singleQuote: true, blockQuote: 'literal' } as const;

export type Reading = { ok: true; value: unknown } | { ok: false; message: string };

export function readYaml(source: string): Reading {
  const document = parseDocument(source, READING);
  // A bare `!has(x)` is a tag to YAML, and a bare `{{ x }}` a mapping as a key: writing either back would lose text.
  let fault = [...document.errors, ...document.warnings][0]?.message.split('\n')[0]?.replace(/:$/, '.');
  visit(document, {
    Pair(_key, { key }) {
      if (isCollection(key)) fault ??= 'Put text with tokens in quotes: "{{ event.id }}".';
    },
    Alias(_key, alias, around) {
      const target = alias.resolve(document);
      if (target && around.includes(target)) fault ??= 'An alias cannot stand inside its own anchor.';
    },
  });
  if (fault) return { ok: false, message: fault };
  try {
    return { ok: true, value: document.toJS({ maxAliasCount: 10_000 }) };
  } catch (error) {
    return { ok: false, message: (error as Error).message };
  }
}

export const writeYaml = (value: unknown): string => new Document(value, READING).toString(WRITING);

/** A workflow that a program saved is JSON on one line, which nobody wants to edit. */
export function asYaml(source: string): string {
  const reading = /^\s*\{\s*"/.test(source) ? readYaml(source) : undefined;
  return reading?.ok ? writeYaml(reading.value) : source.replace(/\r\n/g, '\n');
}

const nameOf = ({ key }: Pair): string => textOf(isScalar(key) ? key.value : key);
const isMerge = ({ key }: Pair): boolean => isScalar(key) && typeof key.value === 'symbol';

/** The comments of a pair that goes stay where it stood: above the pair that is there now, or else at the end. */
function withPairs(node: YAMLMap, pairs: Pair[]): YAMLMap {
  for (const [index, gone] of [...node.items.entries()].reverse()) {
    const comments = pairs.includes(gone) ? [] : commentsIn(gone);
    if (comments.length === 0) continue;
    const above = node.items.slice(0, index).findLast((pair) => pairs.includes(pair));
    const key = pairs[above ? pairs.indexOf(above) + 1 : 0]?.key;
    if (isNode(key)) key.commentBefore = joined(...comments, key.commentBefore);
    else node.comment = joined(...comments, node.comment);
  }
  node.items = pairs;
  return node;
}

/** Makes nodes say `after` in place of `before`, keeping every node that it can, and so its comments and style. */
class Patcher {
  constructor(private readonly document: Document) {}

  patch(node: unknown, before: unknown, after: unknown): unknown {
    if (isSame(before, after)) return node;
    if (isMap(node) && isMapping(before) && isMapping(after)) return this.patchMapping(node, before, after);
    if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) return this.patchList(node, before, after);
    return inPlaceOf(node, this.document.createNode(after, READING));
  }

  private patchMapping(node: YAMLMap, before: Mapping, after: Mapping): YAMLMap {
    if (node.items.length === 0) node.flow = false;
    const merges = node.items.filter(isMerge);
    const pairs = node.items.filter((pair) => merges.includes(pair) || Object.hasOwn(after, nameOf(pair)));
    let next = merges.length;
    for (const [name, member] of Object.entries(after)) {
      const pair = pairs.find((other) => !merges.includes(other) && nameOf(other) === name);
      if (pair) {
        pair.value = this.patch(pair.value, memberOf(before, name), member);
        next = pairs.indexOf(pair) + 1;
      } else if (!isSame(memberOf(before, name), member)) {
        pairs.splice(next++, 0, new Pair(this.document.createNode(name), this.document.createNode(member, READING)));
      }
    }
    return withPairs(node, pairs);
  }

  private patchList(node: YAMLSeq, before: unknown[], after: unknown[]): YAMLSeq {
    if (node.items.length === 0) node.flow = !after.some(isMapping);
    // The parser gives the list the comment above its first item, which has to move with that item.
    const [first] = node.items;
    if (isNode(first) && !node.flow && !first.commentBefore) {
      [first.commentBefore, node.commentBefore] = [node.commentBefore, undefined];
    }
    const free = new Set(before.keys());
    const claim = (fits: (index: number) => boolean): number | undefined => {
      const index = [...free].find(fits);
      if (index !== undefined) free.delete(index);
      return index;
    };
    const hasSameId = (a: unknown, b: unknown): boolean =>
      memberOf(a, 'id') !== undefined && memberOf(a, 'id') === memberOf(b, 'id');
    node.items = after
      .map((item) => claim((old) => isSame(before[old], item)) ?? claim((old) => hasSameId(before[old], item)))
      .map((old, index) => old ?? claim((other) => other === index && before.length === after.length))
      .map((old, index) =>
        old === undefined
          ? this.document.createNode(after[index], READING)
          : this.patch(node.items[old], before[old], after[index]),
      );
    return node;
  }
}

/** Writes out what aliases and `<<` stand for. */
function unshare(document: Document): void {
  const value: unknown = document.toJS({ maxAliasCount: -1 });
  const expand = (node: unknown, path: Path): unknown => {
    if (isSeq(node)) node.items = node.items.map((item, index) => expand(item, [...path, index]));
    else if (isMap(node)) {
      withPairs(
        node,
        node.items.filter((pair) => !isMerge(pair)),
      );
      for (const pair of node.items) pair.value = expand(pair.value, [...path, nameOf(pair)]);
      const own = node.items.map(nameOf);
      for (const [name, member] of Object.entries(valueAt(value, path) as Mapping)) {
        if (!own.includes(name)) node.items.push(document.createPair(name, member, READING));
      }
    } else if (!isScalar(node)) return inPlaceOf(node, document.createNode(valueAt(value, path), READING));
    delete node.anchor;
    return node;
  };
  expand(document.contents, []);
}

/** The library pads `[ a ]` whenever it pads `{ a }`, which would change lines that nobody edited. */
function withTightLists(text: string): string {
  const spaces = new Set<number>();
  visit(parseDocument(text, READING), {
    Seq(_key, { flow, range }) {
      if (flow && range && text.startsWith('[ ', range[0])) spaces.add(range[0] + 1).add(range[1] - 2);
    },
  });
  return text.replace(/ /g, (space, offset: number) => (spaces.has(offset) ? '' : space));
}

function patched(source: string, before: unknown, after: unknown, prepare?: (document: Document) => void): string {
  const document: Document = parseDocument(source, READING);
  prepare?.(document);
  document.contents = new Patcher(document).patch(document.contents, before, after) as Document['contents'];
  const text = document.toString({ ...WRITING, verifyAliasOrder: false });
  return text.includes('[ ') && !source.includes('[ ') ? withTightLists(text) : text;
}

/**
 * The text of `source`, which reads as `before`, changed so that it reads as `after`. Anchors stay unless the change
 * would reach other places through them.
 */
export function rewrite(source: string, before: unknown, after: unknown): string {
  if (isSame(before, after)) return source;
  const text = patched(source, before, after);
  if (!/&\S/.test(source)) return text;
  const reading = readYaml(text);
  return reading.ok && isSame(reading.value, after) ? text : patched(source, before, after, unshare);
}
