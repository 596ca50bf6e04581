import type { ActionRequest, Outcome } from '@morrow/contracts';
import type { z } from 'zod';
import type { Offer } from '../document/offer.js';
import type { CheckOptions } from '../document/problem.js';
import type { Render } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';

/** What the engine does for an action that stays inside Morrow. `attributes` and `data` are JSON text. */
export type Effect =
  | { kind: 'none' }
  | { kind: 'set'; attributes: string }
  | { kind: 'emit'; type: string; subject?: string; data: string }
  | { kind: 'redirect'; url: string };

interface Common<Document, Request extends ActionRequest> extends Offer<Document> {
  /** Of what stands under its key in a step. */
  schema: z.ZodType<Document>;
  /** Whether its step may have `allowHosts`. */
  takesHosts?: true;
  /** What the installation must have for it, and what to say if it does not. */
  needs?: { service: keyof NonNullable<CheckOptions['services']>; otherwise: string };
  compile(location: Location, document: Document, allowHosts?: string[]): Render<Request>;
  /** In lower case, to follow "then". */
  sentence(document: Document): string;
  /** For the simulator: the request as its step was written, with the tokens filled in. */
  simulated(request: Request): unknown;
  /** The members that the log's API shows beside `kind`. */
  logged: z.ZodRawShape;
  /** Those members, where they are not the request's own. `payloadOf` embeds text that is JSON as JSON. */
  view?(request: Request, payloadOf: (text: string) => unknown): object;
}

export interface LocalAction<Document, Request extends ActionRequest> extends Common<Document, Request> {
  callsOut: false;
  effect(request: Request): Effect;
}

/** It goes through the executor, which must have a sender for it. It can be retried, replayed and used in `/v1/later`. */
export interface OutboundAction<Document, Request extends ActionRequest> extends Common<Document, Request> {
  callsOut: true;
  /** The sentence of a run that is this action alone. */
  alone: string;
  /** For one that is answered with a status: whether that is a success although it is not 2xx. */
  accepts?(request: Request, status: number): boolean;
  /** The names of the stored secrets that it carries. */
  secrets?(request: Request): string[];
  /** What is still to be sent after a failed attempt, if that may be less than all. */
  rest?(request: Request, outcome: Outcome, by: 'retry' | 'replay'): Request;
}

export type Action<Document, Request extends ActionRequest> =
  LocalAction<Document, Request> | OutboundAction<Document, Request>;
