import { text } from '../document/fields.js';
import { short } from '../document/words.js';
import type { LocalAction } from './action.js';

export const log: LocalAction<string, { kind: 'log'; text: string }> = {
  title: 'Log a line',
  hint: "Write to the run's log",
  blank: '',
  schema: text.describe("Writes a line into the run's log"),
  compile(location, template) {
    const line = location.compile.text(location, template);
    return (scope) => ({ kind: 'log', text: line(scope) });
  },
  sentence: (template) => `log "${short(template)}"`,
  simulated: (request) => request.text,
  logged: { text },
  callsOut: false,
  effect: () => ({ kind: 'none' }),
};
