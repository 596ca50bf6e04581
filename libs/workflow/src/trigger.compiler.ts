import { readSchedule, type TimeSettings } from '@morrow/time';
import { compileCondition } from './cel/condition.js';
import type { CompiledTrigger, EventTrigger, Workflow } from './compiled.js';
import { fixedDuration } from './duration.js';
import { compileKey } from './liquid/key.template.js';
import { checkEventType } from './listener.js';
import type { Site } from './site.js';
import type { WorkflowDocument } from './workflow.schema.js';

const KINDS = ['event', 'any', 'all', 'schedule'] as const;

function compileEvent(site: Site, event: string, condition: string | undefined): EventTrigger {
  checkEventType(site.at('event'), event);
  return condition === undefined ? { event } : { event, if: compileCondition(site.at('if'), condition) };
}

export function compileTrigger(
  site: Site,
  trigger: WorkflowDocument['trigger'],
  settings: TimeSettings,
): CompiledTrigger {
  const { event, schedule } = trigger;
  if (KINDS.filter((kind) => trigger[kind] !== undefined).length !== 1) {
    site.report('conflict', 'A trigger has exactly one of "event", "any", "all" and "schedule".');
  }
  if (trigger.if !== undefined && event === undefined)
    site.at('if').report('misplaced', '"if" goes beside an "event".');
  if (trigger.within !== undefined && !trigger.all) site.at('within').report('misplaced', '"within" goes with "all".');
  if (schedule) {
    const read = site.compilation.options && readSchedule(schedule, settings);
    if (read?.ok === false) site.at('schedule', ...(read.field?.split('.') ?? [])).report(read.code, read.message);
    return { kind: 'schedule', schedule };
  }
  if (event !== undefined) return { kind: 'any', events: [compileEvent(site, event, trigger.if)] };
  const kind = trigger.all ? 'all' : 'any';
  const events = (trigger[kind] ?? []).map((entry, index) => compileEvent(site.at(kind, index), entry.event, entry.if));
  return kind === 'any' ? { kind, events } : { kind, events, within: fixedDuration(site.at('within'), trigger.within) };
}

export function compileOverlap(site: Site, { overlap, trigger }: WorkflowDocument): Workflow['overlap'] {
  const { policy, key } = overlap ?? { policy: trigger.schedule ? 'skip' : 'allow' };
  if (key !== undefined)
    return { policy, key: site.at('key').expression((inner) => compileKey(inner, key, 'overlap key')) };
  if (policy !== 'allow' && !trigger.schedule) {
    site.at('key').report('required', 'With an event trigger, overlap needs a "key", such as "{{ subject.id }}".');
  }
  return { policy };
}
