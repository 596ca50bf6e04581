import { holdsSteps } from '@morrow/workflow/language';
import { needsOf, type Gap, type Step } from '../draft/outline.js';

export const CARD_WIDTHS = { least: 250, most: 460 };
const INSET = 16;
const GAP = 44;
const PLUS = 26;
const LAST_PLUS = { width: 132, height: 30 };

type Content =
  | { type: 'trigger' }
  | { type: 'section' }
  | { type: 'frame'; step: Step }
  /** A `later` block has two: a marker in its flow, and the head of the block itself. */
  | { type: 'step'; step: Step; isMarker: boolean }
  | { type: 'plus'; gap: Gap; before?: Step };

export type Box = Content & { id: string; x: number; y: number; width: number; height: number };

export interface Link {
  from: string;
  to: string;
  /** `loose` leads to a step that does not wait for the one before it. */
  kind: 'next' | 'loose' | 'needs';
}

export interface Heights {
  trigger: number;
  of: (step: Step, isMarker: boolean) => number;
}

const markerId = (step: Step): string => `${step.key}:marker`;

/** How many frames lie inside one another in a block's own. */
const depthOf = (step: Step): number =>
  Math.max(
    0,
    ...step.children.map((child) => (child.kind !== 'later' && holdsSteps(child.kind) ? 1 + depthOf(child) : 0)),
  );

/** The cards are as wide as lets their frames fit in a width. */
export function cardWidthIn(width: number, steps: readonly Step[]): number {
  const frames = Math.max(0, ...steps.map((step) => (holdsSteps(step.kind) ? 1 + depthOf(step) : 0)));
  return Math.min(CARD_WIDTHS.most, Math.max(CARD_WIDTHS.least, width - 2 * INSET * frames));
}

/** One column around x = 0, with the boxes in reading order, which is also the order of the Tab key. */
export function layOut(
  steps: readonly Step[],
  heights: Heights,
  editable: boolean,
  cardWidth = CARD_WIDTHS.most,
): { boxes: Box[]; links: Link[] } {
  const boxes: Box[] = [];
  const links: Link[] = [];
  const delayed: Step[] = [];
  let y = 0;

  function put(id: string, content: Content, width: number, height: number, top = y): Box {
    const box = { ...content, id, x: -width / 2, y: top, width, height };
    boxes.push(box);
    return box;
  }

  function card(id: string, step: Step, isMarker: boolean): string {
    y += put(id, { type: 'step', step, isMarker }, cardWidth, heights.of(step, isMarker)).height;
    return id;
  }

  function block(step: Step): string {
    const frame = put(`${step.key}:frame`, { type: 'frame', step }, cardWidth + 2 * INSET * (depthOf(step) + 1), 0);
    y += INSET;
    list(step.children, card(step.key, step, false), step);
    y += INSET;
    frame.height = y - frame.y;
    return frame.id;
  }

  function list(members: readonly Step[], head: string, parent?: Step): void {
    const drawn = new Map<string, string>();
    let last = head;
    for (const step of members) {
      const gap = { parent, index: step.index };
      if (editable) put(`${step.key}:plus`, { type: 'plus', gap, before: step }, PLUS, PLUS, y + (GAP - PLUS) / 2);
      y += GAP;
      if (step.kind === 'later') delayed.push(step);
      const isFramed = step.kind !== 'later' && holdsSteps(step.kind);
      const id = isFramed
        ? block(step)
        : card(step.kind === 'later' ? markerId(step) : step.key, step, step.kind === 'later');
      links.push({ from: last, to: id, kind: step.value.needs === undefined ? 'next' : 'loose' });
      const own = isFramed ? step.key : id;
      drawn.set(step.id, own).set(step.key, own);
      last = id;
    }
    for (const step of members) {
      for (const needed of new Set(needsOf(step.value).ids)) {
        const [from, to] = [drawn.get(needed), drawn.get(step.key)];
        if (from && to) links.push({ from, to, kind: 'needs' });
      }
    }
    if (!editable) return;
    y += GAP / 2;
    const gap = { parent, index: members.length };
    const end = put(`${parent?.key ?? ''}:end`, { type: 'plus', gap }, LAST_PLUS.width, LAST_PLUS.height);
    links.push({ from: last, to: end.id, kind: 'next' });
    y += end.height;
  }

  y += put('trigger', { type: 'trigger' }, cardWidth, heights.trigger).height;
  list(steps, 'trigger');
  if (delayed.length > 0) {
    y += GAP;
    y += put('delayed', { type: 'section' }, cardWidth + 2 * INSET, 56).height;
  }
  // The list grows while it is read if a draft has one later block inside another.
  for (const step of delayed) {
    y += INSET;
    block(step);
    y += INSET;
  }
  return { boxes, links };
}
