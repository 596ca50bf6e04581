import type { ActionRequest } from '@morrow/contracts';
import type { Action } from './action.js';
import { email } from './email.action.js';
import { emit } from './emit.action.js';
import { http } from './http.action.js';
import { kafka } from './kafka.action.js';
import { log } from './log.action.js';
import { redirect } from './redirect.action.js';
import { set } from './set.action.js';

/** Every action, under its key in a step. Stored documents have their keys in this order, so a new one goes last. */
export const ACTIONS = { http, email, kafka, emit, set, log, redirect };

export type ActionKind = keyof typeof ACTIONS;
export type OutboundKind = { [K in ActionKind]: (typeof ACTIONS)[K]['callsOut'] extends true ? K : never }[ActionKind];
export type RequestOf<K extends ActionKind> = ReturnType<ReturnType<(typeof ACTIONS)[K]['compile']>>;

/** Also holds each action to making requests of its own kind. */
const BY_KIND: { [K in ActionKind]: Action<unknown, { kind: K }> } = ACTIONS;

export const ACTION_KINDS = Object.keys(ACTIONS) as ActionKind[];
export const isAction = (kind: string): kind is ActionKind => Object.hasOwn(ACTIONS, kind);
export const isOutbound = (kind: string): kind is OutboundKind => isAction(kind) && ACTIONS[kind].callsOut;
export const OUTBOUND_KINDS = ACTION_KINDS.filter(isOutbound);

export function actionOf(kind: string): Action<unknown, ActionRequest> {
  if (!isAction(kind)) throw new Error(`There is no action "${kind}".`);
  return BY_KIND[kind];
}

export function secretsOf(request: ActionRequest): string[] {
  const action = actionOf(request.kind);
  return (action.callsOut && action.secrets?.(request)) || [];
}
