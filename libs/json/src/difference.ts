import { isJsonObject } from './json.js';
import { stringifyJson } from './stringify.js';

/** Without `before` it is added, and without `after` removed. */
export interface Difference {
  path: string;
  before?: unknown;
  after?: unknown;
}

const idOf = (item: unknown): unknown => (isJsonObject(item) ? item.id : undefined);

/** The items of a list by their ids, if each has its own, as steps do. */
function byId(list: unknown): Map<string, unknown> | undefined {
  if (!Array.isArray(list) || !list.every((item) => typeof idOf(item) === 'string')) return undefined;
  const items = new Map(list.map((item: unknown) => [idOf(item) as string, item]));
  return items.size === list.length ? items : undefined;
}

function among(
  before: Map<string, unknown>,
  after: Map<string, unknown>,
  pathOf: (key: string) => string,
): Difference[] {
  const keys = new Set([...after.keys(), ...before.keys()]);
  return [...keys].flatMap((key) => differences(before.get(key), after.get(key), pathOf(key)));
}

/** Steps are matched by id, so one that is put in does not make all after it differ. The order of keys does not count. */
export function differences(before: unknown, after: unknown, path = ''): Difference[] {
  if (before === after) return [];
  const membersOf = (value: object): Map<string, unknown> => new Map(Object.entries(value));
  if (isJsonObject(before) && isJsonObject(after)) {
    return among(membersOf(before), membersOf(after), (key) => (path ? `${path}.${key}` : key));
  }
  const itemPath = (key: string): string => `${path}[${key}]`;
  const [old, now] = [byId(before), byId(after)];
  if (old && now) {
    const order = { path: `order of ${path}`, before: [...old.keys()], after: [...now.keys()] };
    const isAppended = order.before.filter((id) => now.has(id)).every((id, at) => id === order.after[at]);
    return [...among(old, now, itemPath), ...(isAppended ? [] : [order])];
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return among(membersOf(before), membersOf(after), itemPath);
  }
  return [{ path, before, after }];
}

/** Of two texts of several lines, only the lines from the first that differs to the last. */
function changedLines(before: string, after: string): [string[], string[]] {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const most = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === now[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const numbered = (lines: string[]): string[] =>
    lines.slice(head, lines.length - tail).map((line, at) => `, line ${head + at + 1}: ${line}`);
  return [numbered(old), numbered(now)];
}

/** What is taken away, after `- `, and then what is put in, after `+ `. */
export function linesOf({ path, before, after }: Difference): string[] {
  const shown = (value: unknown): string[] => (value === undefined ? [] : [`: ${stringifyJson(value)}`]);
  const [old, now] =
    typeof before === 'string' && typeof after === 'string' && (before + after).includes('\n')
      ? changedLines(before, after)
      : [shown(before), shown(after)];
  const placed = (line: string): string => (path ? path + line : line.slice(2));
  return [...old.map((line) => `- ${placed(line)}`), ...now.map((line) => `+ ${placed(line)}`)];
}
