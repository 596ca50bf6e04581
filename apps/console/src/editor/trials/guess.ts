import { flatten, isCondition, lineOf, outlineOf, type Step } from '../draft/outline.js';
import { isMapping, type Key, type Mapping, mappingOf, type Path, textOf, valueAt, withValue } from '../draft/value.js';
import type { Sample } from './sample.js';

const DAY_MS = 86_400_000;

function guess(name: string, now: number): unknown {
  if (/mail/i.test(name)) return 'customer@example.com';
  if (/zone$|^tz$/i.test(name)) return 'Europe/Berlin';
  if (/[a-z]At$/.test(name) || /(_at|date|time|due|visit|until|deadline|start|end|expir\w*)s?$/i.test(name)) {
    return `${new Date(now + 7 * DAY_MS).toISOString().slice(0, 10)}T15:00:00Z`;
  }
  if (/total|amount|price|(?<!ac)count(?!ry)|quantity|score|cents/i.test(name)) return 100;
  if (/days|hours|minutes/i.test(name)) return 3;
  if (/(items|members|lines|list)$/i.test(name)) return [{ id: 1, name: 'First' }];
  if (/^(is|has)[_A-Z]|active|enabled/.test(name)) return true;
  return /id$/i.test(name) ? '1042' : `Sample ${name}`;
}

/** A place that the workflow reads, with the value that it compares it to, if that says what would do. */
interface Read {
  path: Path;
  value?: unknown;
}

/** What a name stands for, such as `item`: the first member of a list. */
type Aliases = ReadonlyMap<string, Path>;

const MEMBER = String.raw`\.([A-Za-z_]\w*(?:-[A-Za-z_]\w*)*)|\[(\d+)\]|\[["']([^"']*)["']\]`;
const REFERENCE = new RegExp(
  String.raw`(?:\bfor (?<each>\w+) in )?(?<![\w.])(?<root>[A-Za-z_]\w*)(?<members>(?:${MEMBER})*)` +
    String.raw`(?<call>\((?:(?=(?<bound>\w+),)|))?(?:(?= *(?<operator>[=<>]=?) *(?<literal>-?\d+(?:\.\d+)?|true|false|"[^"]*"|'[^']*'))|)`,
  'g',
);
const ROOTS = new Set(['event', 'events', 'subject', 'steps']);

const keysOf = (members: string): Key[] =>
  [...members.matchAll(new RegExp(MEMBER, 'g'))].map(([, name, index, quoted]) =>
    index !== undefined || name === 'first' || name === 'last' ? 0 : (name ?? quoted ?? ''),
  );

function valueFor(operator = '', literal = ''): unknown {
  if (!literal) return undefined;
  if (/^["']/.test(literal)) return operator === '==' ? literal.slice(1, -1) : undefined;
  if (/^[tf]/.test(literal)) return literal === 'true';
  return Number(literal) + (operator === '>' ? 1 : operator === '<' ? -1 : 0);
}

function readsInCode(code: string, around: Aliases): Read[] {
  const aliases = new Map(around);
  // A field that is only tested for is left out.
  return [...code.replace(/has\([^)]*\)/g, '').matchAll(REFERENCE)].flatMap(({ groups = {} }) => {
    const { each, root = '', members = '', call, bound, operator, literal } = groups;
    const start = aliases.get(root) ?? (ROOTS.has(root) ? [root] : undefined);
    if (!start) return [];
    const keys = keysOf(members).slice(0, call ? -1 : undefined);
    const isCounted = keys.at(-1) === 'size';
    const path = root === 'events' ? ['event', ...keys.slice(1)] : [...start, ...keys];
    const member = each ?? bound;
    if (member) aliases.set(member, root === 'events' ? ['event'] : [...path, 0]);
    if (member || isCounted)
      return { path: root === 'events' ? ['event'] : [...path.slice(0, isCounted ? -1 : undefined), 0] };
    return { path, value: call ? undefined : valueFor(operator, literal) };
  });
}

function readsIn(value: unknown, aliases: Aliases, key = '', outer = ''): Read[] {
  if (Array.isArray(value)) return value.flatMap((item) => readsIn(item, aliases, key === 'loop' ? '' : key));
  if (isMapping(value)) return Object.entries(value).flatMap(([name, member]) => readsIn(member, aliases, name, key));
  const text = textOf(value);
  if ((key === 'match' || key === 'path') && text.startsWith('data.')) return readsInCode(`event.${text}`, aliases);
  return readsInCode(isCondition(key, outer) ? text : (text.match(/\{[{%].*?[}%]\}/gs) ?? []).join(' '), aliases);
}

const loopAround = (step: Step): Step | undefined => lineOf(step.parent).find(({ kind }) => kind === 'loop');

function aliasesFor(step: Step): Aliases {
  const loop = loopAround(step);
  return new Map(loop && [['item', itemPath(loop)]]);
}

/** Where a loop's first item is: in the list that it reads, or else in a place of its own. */
function itemPath(loop: Step): Path {
  const { loop: list } = loop.value;
  const [read] = typeof list === 'string' ? readsInCode(list, aliasesFor(loop)) : [];
  if (!read) return ['loops', loop.id, 0];
  // Each of the events that a run has collected is like its first.
  if (read.path.length === 1 && read.path[0] === 'event') return read.path;
  return read.path.at(-1) === 0 ? read.path : [...read.path, 0];
}

function readsOf(step: Step): Read[] {
  const own = readsIn({ ...step.value, steps: undefined }, aliasesFor(step));
  return step.kind === 'loop' ? [...own, { path: itemPath(step) }] : own;
}

/** Deep paths go first, so that what is read both whole and in part gets its parts. */
function madeUp(reads: readonly Read[], now: number): Mapping {
  let world: unknown = {};
  const rank = ({ path, value }: Read): number => 2 * path.length + (value === undefined ? 0 : 1);
  for (const { path, value } of reads.toSorted((a, b) => rank(b) - rank(a))) {
    const isPart = path.length > (path[0] === 'subject' ? 1 : 2);
    if (!isPart || valueAt(world, path) !== undefined) continue;
    const name = path.at(-1);
    world = withValue(world, path, value ?? (typeof name === 'string' ? guess(name, now) : { id: 1, name: 'First' }));
  }
  return mappingOf(world);
}

const stepsOf = (workflow: unknown): Step[] => flatten(outlineOf(workflow));

/** A sample with a likely value for each field that the workflow reads of its event, its subject and its answers. */
export function guessSample(workflow: unknown, now: number): Sample {
  const steps = stepsOf(workflow);
  const outside = readsIn({ ...mappingOf(workflow), steps: undefined }, new Map());
  const world = madeUp([...outside, ...steps.flatMap(readsOf)], now);
  const responses = steps.flatMap(({ id, kind }): [string, unknown][] => {
    const output = valueAt(world, ['steps', id, 'output']);
    const { headers, body = {} } = mappingOf(output);
    return kind === 'http' && output !== undefined ? [[id, { status: 200, ...(!!headers && { headers }), body }]] : [];
  });
  return {
    subject: 'customer-1',
    data: valueAt(world, ['event', 'data']) ?? {},
    attributes: mappingOf(withValue(world.subject, ['id'], undefined)),
    responses: Object.fromEntries(responses),
    items: {},
  };
}

/** The item with which a step is tested apart from its loop: the one that was typed, or else the first of the list. */
export function sampleItem(step: Step, sample: Sample, now: number): { loop: string; item: unknown } | undefined {
  const loop = loopAround(step);
  if (!loop) return undefined;
  if (Object.hasOwn(sample.items, loop.id)) return { loop: loop.id, item: sample.items[loop.id] };
  const world = {
    event: { type: sample.type, subject: sample.subject, data: sample.data },
    subject: sample.attributes,
    steps: Object.fromEntries(Object.entries(sample.responses).map(([id, output]) => [id, { output }])),
    loops: { [loop.id]: Array.isArray(loop.value.loop) ? loop.value.loop : undefined },
  };
  const path = itemPath(loop);
  return { loop: loop.id, item: valueAt(world, path) ?? valueAt(madeUp(flatten([loop]).flatMap(readsOf), now), path) };
}

/** The ids of the steps whose results are read by a step, or by those inside it. */
export const resultsReadBy = (step: Step): Key[] =>
  flatten([step])
    .flatMap(readsOf)
    .flatMap(({ path: [root, id] }) => (root === 'steps' && id !== undefined ? id : []));
