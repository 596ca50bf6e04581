import { CalendarClock, CornerUpRight, Ear, Filter, Globe, Hourglass, type LucideIcon, Mail } from 'lucide-react';
import { OctagonX, Radio, Repeat, ScrollText, UserPen, Zap } from 'lucide-react';
import type { StepKind } from './draft/outline.js';

export interface Look {
  title: string;
  icon: LucideIcon;
  color: string;
}

interface KindLook extends Look {
  group: 'Actions' | 'Waits' | 'Blocks';
  hint: string;
}

const action = { group: 'Actions', color: 'blue' } as const;
const wait = { group: 'Waits', color: 'indigo' } as const;
const block = { group: 'Blocks', color: 'orange' } as const;

export const KINDS: Record<StepKind, KindLook> = {
  http: { ...action, icon: Globe, title: 'HTTP request', hint: 'Call a URL, signed and retried' },
  email: { ...action, icon: Mail, title: 'Email', hint: 'Send a mail' },
  kafka: { ...action, icon: Radio, title: 'Kafka record', hint: 'Publish to a topic' },
  emit: { ...action, icon: Zap, title: 'Raise an event', hint: 'Start other workflows' },
  set: { ...action, icon: UserPen, title: 'Set attributes', hint: 'Remember something about the subject' },
  log: { ...action, icon: ScrollText, title: 'Log a line', hint: "Write to the run's log" },
  redirect: { ...action, icon: CornerUpRight, title: 'Redirect', hint: 'Answer the event with a URL' },
  delay: { ...wait, icon: Hourglass, title: 'Delay', hint: 'Pause the steps after it' },
  later: { ...wait, icon: CalendarClock, title: 'Later block', hint: 'Its steps wait while the rest goes on' },
  waitFor: { ...wait, icon: Ear, title: 'Wait for an event', hint: 'Pause until it arrives, or time runs out' },
  block: { ...block, icon: Filter, title: 'Filter', hint: 'Run steps only if a condition holds' },
  loop: { ...block, icon: Repeat, title: 'Loop', hint: 'Run steps for each item of a list' },
  stop: { ...block, icon: OctagonX, title: 'Stop', hint: 'End the run without an error' },
};
