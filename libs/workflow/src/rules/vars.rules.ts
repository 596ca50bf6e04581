import { isJsonObject, type Json, type JsonObject } from '@morrow/json';
import { suggestion } from '../document/nearest.js';
import { MOST_PROBLEMS, pathText, type Finding, type Path } from '../document/problem.js';
import { COMPUTED_MEMBERS, type VarsUse } from '../expressions/variable-use.js';

const startsWith = (whole: Path, start: Path): boolean => start.every((key, index) => whole[index] === key);

/** The keys up to the first that is not set, and the names that are set beside it. */
function firstUnset(vars: JsonObject, keys: readonly string[]): { keys: string[]; beside: string[] } | undefined {
  let owner: Json = vars;
  for (const [index, key] of keys.entries()) {
    if (!isJsonObject(owner) || (index > 0 && COMPUTED_MEMBERS.includes(key))) break;
    const value: Json | undefined = Object.hasOwn(owner, key) ? owner[key] : undefined;
    if (value === undefined || value === null) {
      return { keys: keys.slice(0, index + 1), beside: Object.keys(owner).filter((name) => name !== key) };
    }
    owner = value;
  }
  return undefined;
}

/** A test covers the text that it stands in, and one in an `if` all that the `if` decides about. */
const covers = ({ path }: VarsUse, here: Path): boolean =>
  startsWith(here, path.at(-1) === 'if' ? path.slice(0, -1) : path);

/** One finding for each place that needs a variable which is not set, and has no default and no test for it. */
export function unsetVars(uses: readonly VarsUse[], vars: JsonObject): Finding[] {
  const distinct = [...new Map(uses.map((use) => [JSON.stringify(use), use])).values()];
  const tests = distinct.filter(({ need }) => need === 'test');
  const findings = new Map<string, Finding>();
  for (const { path, keys, need } of distinct) {
    const unset = need === 'value' ? firstUnset(vars, keys) : undefined;
    if (!unset || tests.some((test) => startsWith(test.keys, unset.keys) && covers(test, path))) continue;
    const name = pathText(['vars', ...unset.keys]);
    const advice =
      suggestion(unset.keys.at(-1) ?? '', unset.beside) ||
      ' Set it before a run gets here, give it a default, or test for it.';
    const message = `${name} is not set in the workspace.${advice}`;
    findings.set(`${pathText(path)} ${name}`, { path, code: 'unset_variable', message });
    if (findings.size === MOST_PROBLEMS) break;
  }
  return [...findings.values()];
}
