import { applyDecorators, createParamDecorator, type ExecutionContext, HttpCode } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, type ApiBodyOptions, ApiConsumes, ApiExtension, ApiResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { type Access, configureRoute } from './route-config.js';

const NO_BYTES = Buffer.alloc(0);
const requestOf = (context: ExecutionContext): FastifyRequest => context.getArgByIndex<FastifyRequest>(0);

const openTo = (access: Access): MethodDecorator =>
  applyDecorators(ApiExtension('x-role', access), (controller: object, method?: string | symbol) =>
    configureRoute(controller, method ?? '', { access }),
  );

/** The role that a route needs; `any` is every valid key. A route with neither this nor `@Public()` refuses everybody. */
export const Allow = (role: Exclude<Access, 'public'>): MethodDecorator =>
  applyDecorators(openTo(role), ApiBearerAuth());

export const Public = (): MethodDecorator => openTo('public');

/** The `Principal` whose key came with the request. */
export const Caller = createParamDecorator((_: unknown, context) => requestOf(context).caller);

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
