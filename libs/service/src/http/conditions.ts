import { hash } from 'node:crypto';
import { createParamDecorator } from '@nestjs/common';
import { ApiExtension, type OpenAPIObject } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Problem } from './problem.js';

type Operation = NonNullable<OpenAPIObject['paths'][string]['get']>;

/** The values that a write can change, of a thing that exists. Its ETag is their digest, so none may be secret. */
export type State = readonly (string | number | boolean)[];

const digestOf = (state: State): string => hash('sha256', JSON.stringify(state)).slice(0, 32);

/**
 * A proxy that compresses an answer makes its tag weak, or adds the coding to it. The tag still stands for the same
 * state, so both count, as does a tag whose quotes a shell has taken.
 */
const bare = (tag: string): string => tag.trim().replace(/^(W\/)?"|(-[a-z]+)?"?$/g, '');

function matches(header: string, state: State | undefined): boolean {
  return state !== undefined && (header.trim() === '*' || header.split(',').map(bare).includes(digestOf(state)));
}

/** A request's `If-Match` and `If-None-Match`, and the `ETag` of its answer. */
export class Conditions {
  constructor(
    private readonly headers: FastifyRequest['headers'],
    private readonly reply: Pick<FastifyReply, 'header'>,
  ) {}

  /** Belongs inside the change, so that no other comes between. `undefined` is a thing that does not exist. */
  demand(state: State | undefined): void {
    const { 'if-match': wanted, 'if-none-match': unwanted } = this.headers;
    if (wanted !== undefined && !matches(wanted, state)) {
      const why = state ? 'It has changed since that ETag was read. Read it again.' : 'It does not exist.';
      throw new Problem(412, 'precondition_failed', `If-Match: ${why}`);
    }
    if (unwanted !== undefined && matches(unwanted, state)) {
      throw new Problem(412, 'precondition_failed', 'If-None-Match: It exists already.');
    }
  }

  tag(state: State): void {
    this.reply.header('etag', `"${digestOf(state)}"`);
  }
}

/** The request's `Conditions`, for a route that reads or writes a thing with an ETag. */
export const Conditional = createParamDecorator(
  (_: unknown, context) =>
    new Conditions(context.getArgByIndex<FastifyRequest>(0).headers, context.getArgByIndex<FastifyReply>(1)),
  [
    (controller, method = '') =>
      void ApiExtension('x-etag', true)(controller, method, { value: Reflect.get(controller, method) as unknown }),
  ],
);

const CONDITIONS = {
  'If-Match': 'Answers 412 unless it still has one of these ETags, or with * unless it exists.',
  'If-None-Match': 'With *, answers 412 if it exists.',
};

export function describeConditions(operation: Operation, isRead: boolean): void {
  if (!('x-etag' in operation)) return;
  const schema = { type: 'string' };
  Object.assign(operation.responses[200] ?? {}, { headers: { ETag: { description: 'For If-Match.', schema } } });
  for (const [name, description] of isRead ? [] : Object.entries(CONDITIONS)) {
    (operation.parameters ??= []).push({ name, in: 'header', required: false, description, schema });
  }
}
