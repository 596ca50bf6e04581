import { text } from '../document/fields.js';
import { urlText } from '../document/words.js';
import type { Effect, LocalAction } from './action.js';
import { compileUrl } from './url.js';

export const redirect: LocalAction<string, Effect & { kind: 'redirect' }> = {
  title: 'Redirect',
  hint: 'Answer the event with a URL',
  blank: '',
  schema: text.describe('A URL to return in the answer to the event that started the run'),
  takesHosts: true,
  compile(location, template, allowHosts) {
    const url = compileUrl(location, template, allowHosts);
    return (scope) => ({ kind: 'redirect', url: url(scope) });
  },
  sentence: (template) => `redirect to ${urlText(template)}`,
  simulated: ({ url }) => url,
  logged: { url: text },
  callsOut: false,
  effect: (request) => request,
};
