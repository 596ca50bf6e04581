import type { Json } from '@morrow/json';
import type { z } from 'zod';
import type { Body, CompiledTiming, Listener, Pace, Step } from '../compiled.js';
import type { Offer } from '../document/offer.js';
import type { Expression } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';
import type { ListenerDocument } from './listener.schema.js';
import type { TimeoutDocument } from './wait.schema.js';

/** The compilers of what a body may hold. */
export interface BodyParts {
  /** The step's own `steps`. */
  steps(location: Location): Step[];
  items(location: Location, list: string | Json[]): Expression<Json[]>;
  listener(location: Location, document: ListenerDocument): Listener;
  wait(location: Location, document: TimeoutDocument): CompiledTiming;
  pace(location: Location, pace: Pace): CompiledTiming<Pace>;
  condition(location: Location, text: string): Expression<boolean>;
}

/** A kind of step that is no action. `Document` is what stands under its key, and `blank` is a whole step but for its id. */
export interface BodyDefinition<Document> extends Offer<Record<string, Json>> {
  holdsSteps?: true;
  /** Whether the steps after it may have to wait for it, whatever is in it. */
  waits?: true;
  /** `location` is the step's. */
  compile(location: Location, document: Document, parts: BodyParts): Body;
  /** In lower case, to follow "then". Nothing where the step's wait says it all. */
  sentence?(document: Document, steps: number): string;
}

export interface KeyedBody<Document> extends BodyDefinition<Document> {
  schema: z.ZodType<Document>;
}
