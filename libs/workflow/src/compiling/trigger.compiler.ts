import { readSchedule, type TimeSettings } from '@morrow/time';
import type { CompiledTrigger, EventTrigger, Workflow } from '../compiled.js';
import { short } from '../document/words.js';
import { compileCondition } from '../expressions/cel/condition.js';
import { compileKey } from '../expressions/liquid/key.template.js';
import type { Location } from '../expressions/location.js';
import { triggerKindsOf, triggerOf } from '../triggers/index.js';
import type { WorkflowDocument } from '../workflow.schema.js';
import { checkEventType } from './listener.compiler.js';

function compileEvent(
  location: Location,
  { event = '', if: condition }: { event?: string; if?: string },
): EventTrigger {
  checkEventType(location.at('event'), event);
  return condition === undefined ? { event } : { event, if: compileCondition(location.at('if'), condition) };
}

export function compileTrigger(
  location: Location,
  trigger: WorkflowDocument['trigger'],
  settings: TimeSettings,
): CompiledTrigger {
  if (triggerKindsOf(trigger).length !== 1) {
    location.report('conflict', 'A trigger has exactly one of "event", "any", "all" and "schedule".');
  }
  if (trigger.if !== undefined && trigger.event === undefined)
    location.at('if').report('misplaced', '"if" goes beside an "event".');
  if (trigger.within !== undefined && !trigger.all)
    location.at('within').report('misplaced', '"within" goes with "all".');
  return triggerOf(trigger).compile(location, trigger, {
    event: compileEvent,
    schedule(here, schedule) {
      const read = here.compilation.options && readSchedule(schedule, settings);
      if (read?.ok === false) here.at(...(read.field?.split('.') ?? [])).report(read.code, read.message);
    },
  });
}

export function describeTrigger(
  { trigger, timezone, dateOrder, forEach }: WorkflowDocument,
  settings: TimeSettings = {},
): string {
  const sentence = triggerOf(trigger).sentence(trigger, (schedule) => {
    const read = readSchedule(schedule, {
      ...settings,
      timezone: timezone ?? settings.timezone,
      dateOrder: dateOrder ?? settings.dateOrder,
    });
    return read.ok ? read.schedule.description : undefined;
  });
  return forEach === undefined ? sentence : `${sentence}, for each subject where ${short(forEach)}`;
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
