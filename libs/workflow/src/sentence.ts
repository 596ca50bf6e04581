import { stringifyJson } from '@morrow/json';
import { describeDuration, readDuration, readSchedule, type DurationValue, type TimeSettings } from '@morrow/time';
import { waitOf } from './wait.js';
import type { StepDocument, TimeoutDocument, WorkflowDocument } from './workflow.schema.js';

const LONGEST_PART = 120;

/** Sentences are stored with every run, so each part is short, on one line and fit for a text column. */
function short(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return (line.length > LONGEST_PART ? `${line.slice(0, LONGEST_PART - 3)}...` : line).replace(/\p{Surrogate}/gu, '');
}

const listed = (items: readonly string[], word: string): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${word} ${items.at(-1)}`;

function durationText(value: DurationValue): string {
  const read = readDuration(value);
  if (read.ok) return describeDuration(read.duration);
  return short(typeof value === 'object' ? `${value.amount ?? 1} ${value.unit ?? 'minutes'}` : String(value));
}

function offsetText(offset: DurationValue): string {
  const text = typeof offset === 'object' ? `${offset.amount ?? 1} ${offset.unit ?? 'minutes'}` : String(offset);
  const [, sign, length = ''] = /^\s*([+−-]?)([^+−{-]+)$/.exec(text) ?? [];
  if (sign === undefined) return `moved by ${short(text)}`;
  return `${sign === '' || sign === '+' ? 'plus' : 'less'} ${durationText(length)}`;
}

function waitText(written: TimeoutDocument, start: 'run' | 'step'): string {
  const { for: length, until = '', from = start, offset, at, window, jitter, timezone, queue } = waitOf(written);
  const parts = [length === undefined ? `until ${short(String(until))}` : durationText(length)];
  if (queue) parts[0] += ` after the one before it in ${queue === true ? 'its queue' : `the queue ${short(queue)}`}`;
  else if (length !== undefined && from === 'run') parts[0] += ' after the run starts';
  if (offset !== undefined) parts.push(offsetText(offset));
  if (at !== undefined) parts.push(`at ${short(String(at))}`);
  if (window?.days) parts.push(`on ${short(listed([window.days].flat(), 'or'))}`);
  if (window?.from !== undefined || window?.to !== undefined) {
    parts.push(short(`between ${window.from ?? '00:00'} and ${window.to ?? '24:00'}`));
  }
  if (jitter !== undefined) parts.push(`plus up to ${durationText(jitter)}`);
  return parts.join(', ') + (timezone ? ` (${short(timezone)})` : '');
}

/** Without credentials and query, which may hold what the log should not show. */
const urlText = (url: string): string => short(url.replace(/^(\s*https?:\/\/)[^/]*@/i, '$1').replace(/\?.*/s, ''));

function bodyText(step: StepDocument): string | undefined {
  const { http, email, kafka, emit, set, log, redirect, loop, waitFor, steps } = step;
  if (http) {
    const target = typeof http.url === 'string' ? urlText(http.url) : `the URL in the secret ${short(http.url.secret)}`;
    return `send a ${short(http.method ?? 'POST').toUpperCase()} request to ${target}`;
  }
  if (email) return `email "${short(email.subject)}" to ${short(listed([email.to].flat(), 'and'))}`;
  if (kafka) return `publish a record to ${short(kafka.topic)}`;
  if (emit) return `raise the event ${short(emit.type)}`;
  if (set) return `set ${short(listed(Object.keys(set), 'and')) || 'nothing'} on the subject`;
  if (log !== undefined) return `log "${short(log)}"`;
  if (redirect !== undefined) return `redirect to ${urlText(redirect)}`;
  if (step.stop) return 'stop the run';
  if (loop !== undefined)
    return `repeat for each item of ${short(typeof loop === 'string' ? loop : stringifyJson(loop))}`;
  if (waitFor) {
    const { event, match, timeout } = waitFor;
    const matching = [match]
      .flat()
      .map((each) => (typeof each === 'string' ? `with the same ${each}` : `whose ${each.path} is ${each.equals}`))
      .join(' and ');
    const limit = timeout === undefined ? '' : `, at most ${waitText(timeout, 'step')}`;
    return `wait for ${short(event)} ${short(matching)}${limit}`;
  }
  if (steps && step.later === undefined) return steps.length === 1 ? 'run 1 step' : `run ${steps.length} steps`;
  return undefined;
}

export function describeStep(step: StepDocument): string {
  const wait = step.later ?? step.delay;
  const waiting = wait === undefined ? undefined : `wait ${waitText(wait, step.later === undefined ? 'step' : 'run')}`;
  const doing = [waiting, bodyText(step)].filter(Boolean).join(', then ');
  const sentence = step.if === undefined ? doing : `if ${short(step.if)}, ${doing}`;
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

export function describeTrigger({ trigger, timezone, forEach }: WorkflowDocument, settings: TimeSettings = {}): string {
  const each = forEach === undefined ? '' : `, for each subject where ${short(forEach)}`;
  if (trigger.schedule) {
    const read = readSchedule(trigger.schedule, { ...settings, timezone: timezone ?? settings.timezone });
    return (read.ok ? read.schedule.description : 'On a schedule') + each;
  }
  const events = (trigger.all ?? trigger.any ?? [trigger]).map(
    ({ event = '', if: condition }) => short(event) + (condition === undefined ? '' : ` (if ${short(condition)})`),
  );
  if (!trigger.all) return `When ${listed(events, 'or')} arrives${each}`;
  const within = trigger.within === undefined ? '' : ` within ${durationText(trigger.within)}`;
  return `When one subject has done ${listed(events, 'and')}${within}${each}`;
}
