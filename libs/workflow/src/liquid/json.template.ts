import { isJsonObject, stringifyJson, type Json } from '@morrow/json';
import { countPrinted } from '../budget.js';
import type { Render, Site } from '../site.js';
import { compileValue } from './template.js';

/** Renders a structure to JSON text. Everything between its tokens is serialised once, here. */
export function compileJson(root: Site, template: Json): Render<string> {
  if (root.compilation.literal) return () => stringifyJson(template);
  const tokens: { before: string; value: Render<Json> }[] = [];
  let fixed = '';

  function add(site: Site, value: Json): void {
    if (typeof value === 'string' && site.hasTokens(value)) {
      tokens.push({ before: fixed, value: site.part((part) => compileValue(part, value)) });
      fixed = '';
    } else if (Array.isArray(value)) {
      fixed += '[';
      value.forEach((member, index) => {
        if (index > 0) fixed += ',';
        add(site.at(index), member);
      });
      fixed += ']';
    } else if (isJsonObject(value)) {
      fixed += '{';
      Object.entries(value).forEach(([key, member], index) => {
        if (site.hasTokens(key)) site.at(key).report('bad_template', 'Only values can hold tokens, not keys.');
        fixed += `${index > 0 ? ',' : ''}${JSON.stringify(key)}:`;
        add(site.at(key), member);
      });
      fixed += '}';
    } else {
      fixed += stringifyJson(value);
    }
  }

  add(root, template);
  return (scope) => {
    let text = '';
    for (const { before, value } of tokens) text += before + countPrinted(stringifyJson(value(scope)));
    return text + fixed;
  };
}
