import { readSchedule, type TimeSettings } from '@morrow/time';
import { compileCondition } from './cel/condition.js';
import type { CompiledTrigger, EventTrigger, Workflow } from './compiled.js';
import { fixedDuration } from './duration.js';
import { compileKey } from './liquid/key.template.js';
import { checkEventType } from './listener.js';
import type { Location } from './location.js';
import type { WorkflowDocument } from './workflow.schema.js';

const KINDS = ['event', 'any', 'all', 'schedule'] as const;

function compileEvent(location: Location, event: string, condition: string | undefined): EventTrigger {
  checkEventType(location.at('event'), event);
  return condition === undefined ? { event } : { event, if: compileCondition(location.at('if'), condition) };
}

export function compileTrigger(
  location: Location,
  trigger: WorkflowDocument['trigger'],
  settings: TimeSettings,
): CompiledTrigger {
  const { event, schedule } = trigger;
  if (KINDS.filter((kind) => trigger[kind] !== undefined).length !== 1) {
    location.report('conflict', 'A trigger has exactly one of "event", "any", "all" and "schedule".');
  }
  if (trigger.if !== undefined && event === undefined)
    location.at('if').report('misplaced', '"if" goes beside an "event".');
  if (trigger.within !== undefined && !trigger.all)
    location.at('within').report('misplaced', '"within" goes with "all".');
  if (schedule) {
    const read = location.compilation.options && readSchedule(schedule, settings);
    if (read?.ok === false) location.at('schedule', ...(read.field?.split('.') ?? [])).report(read.code, read.message);
    return { kind: 'schedule', schedule };
  }
  if (event !== undefined) return { kind: 'any', events: [compileEvent(location, event, trigger.if)] };
  const kind = trigger.all ? 'all' : 'any';
  const events = (trigger[kind] ?? []).map((entry, index) =>
    compileEvent(location.at(kind, index), entry.event, entry.if),
  );
  return kind === 'any'
    ? { kind, events }
    : { kind, events, within: fixedDuration(location.at('within'), trigger.within) };
}

export function compileOverlap(location: Location, { overlap, trigger }: WorkflowDocument): Workflow['overlap'] {
  const { policy, key } = overlap ?? { policy: trigger.schedule ? 'skip' : 'allow' };
  if (key !== undefined)
    return { policy, key: location.at('key').expression((inner) => compileKey(inner, key, 'overlap key')) };
  if (policy !== 'allow' && !trigger.schedule) {
    location.at('key').report('required', 'With an event trigger, overlap needs a "key", such as "{{ subject.id }}".');
  }
  return { policy };
}
