import { applyDecorators, createParamDecorator, HttpCode, type ExecutionContext } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, ApiConsumes, ApiExtension, ApiResponse, type ApiBodyOptions } from '@nestjs/swagger';
import { Audit } from '@morrow/catalog';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { configureRoute, type Access } from './route-config.js';
import { unreadBy } from './unread.js';

const NO_BYTES = Buffer.alloc(0);
const requestOf = (context: ExecutionContext): FastifyRequest => context.getArgByIndex<FastifyRequest>(0);

type Role = Exclude<Access, 'public'>;

/** A method's decorators run after those of its parameters, so what it reads is known by now. */
const openTo = (...access: Access[]): MethodDecorator =>
  applyDecorators(ApiExtension('x-role', access.join(' or ')), (controller: object, method: string | symbol = '') =>
    configureRoute(controller, method, { access, unread: unreadBy(controller, method) }),
  );

/** The role that a route needs; `any` is every valid key. A route with none of these three refuses everybody. */
export const Allow = (role: Role, ...others: Role[]): MethodDecorator =>
  applyDecorators(openTo(role, ...others), ApiBearerAuth());

export const Public = (): MethodDecorator => openTo('public');

/** For webhooks, whose query belongs to their senders. The route finds out for itself who has called. */
export const PublicToSenders = (): MethodDecorator => applyDecorators(ApiExtension('x-role', 'public'), PublicPage());

/** For browsers, and so open to whatever query a link has picked up on its way. */
export const PublicPage = (): MethodDecorator => (controller, method) =>
  configureRoute(controller, method, { access: ['public'] });

/** The `Principal` whose key came with the request. */
export const Caller = createParamDecorator((_: unknown, context) => requestOf(context).caller);

const AuditOf = createParamDecorator((action: string, context) => {
  const { caller, params } = requestOf(context);
  return caller && new Audit(caller, action, Object.values(params as Record<string, string>).join('/') || undefined);
});

/**
 * The request's `Audit`, for a route that changes something. The action is a noun and a verb, such as `wait.cancel`.
 * The route calls `audit.record(tx)` in the transaction of its change.
 */
export const Audited =
  (action: `${string}.${string}`): ParameterDecorator =>
  (controller, method = '', index) => {
    AuditOf(action)(controller, method, index);
    ApiExtension('x-audit', action)(controller, method, { value: Reflect.get(controller, method) as unknown });
  };

/** The request's bytes as a Buffer, empty if it has none. The route's body is then not parsed. */
export const RawBody = createParamDecorator(
  (_: unknown, context) => requestOf(context).body ?? NO_BYTES,
  [(controller, method) => configureRoute(controller, method ?? '', { rawBody: true })],
);

/** Sets a route's status, which is 200 for every method unless given, and documents its answer. */
export const Returns = (schema: z.ZodType | undefined, status = 200): MethodDecorator =>
  applyDecorators(HttpCode(status), ApiResponse({ status, description: 'Success.', standardSchema: schema }));

/** Documents the body of a route that reads it with `@RawBody()`. */
export const Accepts = (schema: z.ZodType, ...mediaTypes: string[]): MethodDecorator =>
  applyDecorators(
    ApiBody({ standardSchema: schema } as ApiBodyOptions),
    ApiConsumes(...(mediaTypes.length ? mediaTypes : ['application/json'])),
  );
