import { isJsonObject, stringifyJson, type Json, type JsonObject } from '@morrow/json';
import { countPrinted } from '../budget.js';
import type { Render } from '../expression.js';
import type { Location, Mark } from '../location.js';
import { compileValue } from './template.js';

/** Renders a structure to JSON text. Everything between its tokens is serialised once, here. */
export function compileMarkedJson<T>(
  root: Location,
  template: Json,
  markOf: (location: Location, value: JsonObject) => T | undefined,
): Render<{ text: string; marks: Mark<T>[] }> {
  const holes: { before: string; value: Render<Json>; mark?: T }[] = [];
  // Joined, since a text that grows by `+=` keeps every piece, and a large body has thousands.
  const fixed: string[] = [];
  const takeFixed = (): string => fixed.splice(0).join('');

  function add(location: Location, value: Json): void {
    const mark = isJsonObject(value) ? markOf(location, value) : undefined;
    if (mark) {
      holes.push({ before: takeFixed(), value: () => value, mark });
    } else if (typeof value === 'string' && location.hasTokens(value)) {
      holes.push({ before: takeFixed(), value: location.part((part) => compileValue(part, value)) });
    } else if (Array.isArray(value)) {
      fixed.push('[');
      value.forEach((member, index) => {
        if (index > 0) fixed.push(',');
        add(location.at(index), member);
      });
      fixed.push(']');
    } else if (isJsonObject(value)) {
      fixed.push('{');
      Object.entries(value).forEach(([key, member], index) => {
        if (location.hasTokens(key)) location.at(key).report('bad_template', 'Only values can hold tokens, not keys.');
        fixed.push(`${index > 0 ? ',' : ''}${JSON.stringify(key)}:`);
        add(location.at(key), member);
      });
      fixed.push('}');
    } else {
      fixed.push(stringifyJson(value));
    }
  }

  add(root, template);
  const rest = takeFixed();
  return (scope) => {
    const marks: Mark<T>[] = [];
    let text = '';
    for (const { before, value, mark } of holes) {
      const start = text.length + before.length;
      text += before + countPrinted(stringifyJson(value(scope)));
      if (mark) marks.push({ mark, start, end: text.length });
    }
    return { text: text + rest, marks };
  };
}

export function compileJson(root: Location, template: Json): Render<string> {
  const render = compileMarkedJson(root, template, () => undefined);
  return (scope) => render(scope).text;
}
