import { holdsCredential, isCredentialName } from './credential-names.js';
import { hideNamed, type Hider, unescapeJson } from './hider.js';

/** A string, with its closing quote and the colon that makes it a key; a bracket; or any other scalar. */
const TOKEN = /"([^"\\]*(?:\\[^]?[^"\\]*)*)("?)(\s*:)?|[{}[\]]|[^\s"{}[\],:]+/g;

interface Level {
  /** The credential's name under which this mapping or list stands. */
  under?: string;
  /** The same for the value that comes next. */
  next?: string;
  key?: string;
  /** In `{ name: 'Authorization', value: … }`, the name. */
  labelled?: string;
}

function nameFor({ under, labelled }: Level, key: string, verdicts: Map<string, boolean>): string | undefined {
  if (!verdicts.has(key)) verdicts.set(key, isCredentialName(key));
  if (verdicts.get(key)) return key;
  if (labelled !== undefined && /^value$/i.test(key)) return labelled;
  return under !== undefined && holdsCredential(under, key) ? under : undefined;
}

/** Changes nothing but what it masks, so digits and layout stay, and JSON stays JSON. The text may stop short. */
export function hideInJson(text: string, hider: Hider, inside: (text: string, cut: boolean) => string): string {
  const around: Level[] = [];
  // The items of a list have the same keys.
  const verdicts = new Map<string, boolean>();
  let level: Level = {};
  return text.replace(TOKEN, (token, content?: string, closing?: string, colon: string = '') => {
    if (token === '{' || token === '[') {
      around.push(level);
      level = { under: level.next, next: token === '[' ? level.next : undefined };
      return token;
    }
    if (token === '}' || token === ']') {
      level = around.pop() ?? {};
      return token;
    }
    const value = content === undefined ? token : unescapeJson(content);
    if (colon) [level.key, level.next] = [value, nameFor(level, value, verdicts)];
    else if (/^(?:name|key)$/i.test(level.key ?? '') && isCredentialName(value)) level.labelled = value;
    const named = !colon && level.next !== undefined ? hideNamed(hider, level.next, value) : undefined;
    const shown = named ?? inside(value, closing === '');
    return shown === value ? token : JSON.stringify(shown) + colon;
  });
}
