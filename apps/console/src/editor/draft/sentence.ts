import { needsOf, type Step } from './outline.js';
import { isMapping, listOf, mappingOf, memberOf, textOf } from './value.js';
import { durationText, timingOf } from './wait.js';

// The server words only valid workflows. The canvas has to follow every keystroke, so it words its own.

const shown = (value: unknown): string => textOf(value).replace(/\s+/g, ' ').trim() || '…';
const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function listed(items: unknown, word: string): string {
  const texts = listOf(items).map(shown);
  return texts.length < 2 ? shown(texts[0]) : `${texts.slice(0, -1).join(', ')} ${word} ${texts.at(-1)}`;
}

function waitText(written: unknown, start: 'run' | 'step'): string {
  const { for: length, until, from = start, offset, at, window, jitter, timezone, queue } = timingOf(written);
  const parts = [length === undefined ? `until ${shown(until)}` : shown(durationText(length))];
  if (queue) parts[0] += ` after the one before it in ${queue === true ? 'its queue' : `the queue ${shown(queue)}`}`;
  else if (length !== undefined && from === 'run') parts[0] += ' after the run starts';
  if (offset !== undefined) parts.push(`moved by ${durationText(offset)}`);
  if (at !== undefined) parts.push(`at ${shown(at)}`);
  const { days, from: opens, to: closes } = mappingOf(window);
  if (days) parts.push(`on ${listed(days, 'or')}`);
  if (opens ?? closes) parts.push(`between ${shown(opens ?? '00:00')} and ${shown(closes ?? '24:00')}`);
  if (jitter !== undefined) parts.push(`plus up to ${durationText(jitter)}`);
  return parts.join(', ') + (timezone ? ` (${shown(timezone)})` : '');
}

const urlText = (url: unknown): string =>
  isMapping(url)
    ? `the URL in the secret ${shown(url.secret)}`
    : shown(url)
        .replace(/^https?:\/\/([^/]*@)?/i, '')
        .replace(/\?.*/, '') || '…';

function bodyText({ kind, value, children }: Step): string | undefined {
  const body = mappingOf(value[kind]);
  switch (kind) {
    case 'http':
      return `send a ${shown(body.method ?? 'POST').toUpperCase()} request to ${urlText(body.url)}`;
    case 'email':
      return `email “${shown(body.subject)}” to ${listed(body.to, 'and')}`;
    case 'kafka':
      return `publish a record to ${shown(body.topic)}`;
    case 'emit':
      return `raise the event ${shown(body.type)}`;
    case 'set':
      return `set ${listed(Object.keys(body), 'and')} on the subject`;
    case 'log':
      return `log “${shown(value.log)}”`;
    case 'redirect':
      return `redirect to ${urlText(value.redirect)}`;
    case 'stop':
      return 'stop the run';
    case 'loop':
      return `repeat for each ${Array.isArray(value.loop) ? `of ${value.loop.length} items` : `item of ${shown(value.loop)}`}`;
    case 'waitFor': {
      const { event, match, timeout } = body;
      const matching = (Array.isArray(match) ? match : [match])
        .map((each) =>
          isMapping(each) ? `whose ${shown(each.path)} is ${shown(each.equals)}` : `with the same ${shown(each)}`,
        )
        .join(' and ');
      return `wait for ${shown(event)} ${matching}${timeout === undefined ? '' : `, at most ${waitText(timeout, 'step')}`}`;
    }
    case 'block':
      return `run ${children.length === 1 ? 'this step' : 'these steps'}${value.if === undefined ? '' : ` only if ${shown(value.if)}`}`;
    default:
      return undefined;
  }
}

export function stepSentence(step: Step): string {
  const isLater = step.kind === 'later';
  const wait = isLater ? step.value.later : step.value.delay;
  const waiting = wait === undefined ? undefined : `wait ${waitText(wait, isLater ? 'run' : 'step')}`;
  return capital([waiting, bodyText(step)].filter(Boolean).join(', then ')) || 'Do nothing yet';
}

/** What else decides whether and when a step runs. */
export function stepClauses({ kind, value }: Step): string[] {
  const { mode, ids } = needsOf(value);
  const after = { all: listed(ids, 'and'), any: listed(ids, 'or'), ended: `the end of ${listed(ids, 'and')}` };
  return [
    value.if !== undefined && kind !== 'block' && `Only if ${shown(value.if)}`,
    mode !== 'previous' && (ids.length > 0 ? `After ${after[mode]}` : 'Starts with its list'),
    value.notAfter !== undefined && `Not after ${shown(value.notAfter)}`,
  ].filter((clause) => clause !== false);
}

/** A schedule's words are the server's, when it has given them. */
export function triggerSentence(workflow: unknown, schedule?: string): string {
  const trigger = mappingOf(memberOf(workflow, 'trigger'));
  if (trigger.schedule !== undefined) return schedule ?? 'On a schedule';
  const events = listOf(trigger.all ?? trigger.any ?? trigger).map((entry) => memberOf(entry, 'event') ?? '');
  if (trigger.all === undefined) return `When ${events.some(textOf) ? listed(events, 'or') : 'an event'} arrives`;
  const within = trigger.within === undefined ? '' : ` within ${durationText(trigger.within)}`;
  return `When one subject has done ${listed(events, 'and')}${within}`;
}

export function triggerClauses(workflow: unknown): string[] {
  const { trigger, forEach, cancelOn } = mappingOf(workflow);
  const condition = memberOf(trigger, 'if');
  const cancelling = listOf(cancelOn).map((listener) => memberOf(listener, 'event') ?? '');
  return [
    condition !== undefined && `Only if ${shown(condition)}`,
    forEach !== undefined && `For each subject where ${shown(forEach)}`,
    cancelling.length > 0 && `Cancelled by ${listed(cancelling, 'or')}`,
  ].filter((clause) => clause !== false);
}
