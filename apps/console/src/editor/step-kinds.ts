import {
  ACTION_KINDS,
  isAction,
  offerOf,
  type ActionKind,
  type BodyKind,
  type StepKind,
} from '@morrow/workflow/language';
import {
  CalendarClock,
  CornerUpRight,
  Ear,
  Filter,
  Globe,
  Hourglass,
  Mail,
  OctagonX,
  Radio,
  RefreshCw,
  Repeat,
  ScrollText,
  UserPen,
  Zap,
  type LucideIcon,
} from 'lucide-react';

export interface Look {
  title: string;
  icon: LucideIcon;
  color: string;
}

interface KindLook extends Look {
  group: 'Actions' | 'Waits' | 'Blocks';
  hint: string;
}

const ACTION_ICONS: Partial<Record<ActionKind, LucideIcon>> = {
  http: Globe,
  email: Mail,
  kafka: Radio,
  set: UserPen,
  log: ScrollText,
  redirect: CornerUpRight,
};

const wait = { group: 'Waits', color: 'indigo' } as const;
const block = { group: 'Blocks', color: 'orange' } as const;

const BODY_LOOKS: Record<BodyKind, Omit<KindLook, 'title' | 'hint'>> = {
  delay: { ...wait, icon: Hourglass },
  later: { ...wait, icon: CalendarClock },
  waitFor: { ...wait, icon: Ear },
  block: { ...block, icon: Filter },
  loop: { ...block, icon: Repeat },
  repeat: { ...block, icon: RefreshCw },
  stop: { ...block, icon: OctagonX },
};

function lookOf(kind: StepKind): KindLook {
  const { title, hint } = offerOf(kind);
  if (!isAction(kind)) return { title, hint, ...BODY_LOOKS[kind] };
  return { title, hint, group: 'Actions', color: 'blue', icon: ACTION_ICONS[kind] ?? Zap };
}

export const KINDS = Object.fromEntries(
  [...ACTION_KINDS, ...(Object.keys(BODY_LOOKS) as BodyKind[])].map((kind) => [kind, lookOf(kind)]),
) as Record<StepKind, KindLook>;
