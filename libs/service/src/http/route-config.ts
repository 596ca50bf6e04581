import { FASTIFY_ROUTE_CONFIG_METADATA } from '@nestjs/platform-fastify/constants';
import type { Principal } from '@morrow/catalog';

export type Access = Principal['role'] | 'root' | 'any' | 'public';

/** What decorators tell Fastify's hooks, which run before Nest sees a request or its body is read. */
interface RouteConfig {
  access?: Access;
  rawBody?: boolean;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Access;
    rawBody?: boolean;
  }
  interface FastifyRequest {
    caller?: Principal;
    /** Its share of the request bytes in flight. */
    heldBytes: number;
  }
}

/** Nest's own `RouteConfig` replaces what an earlier decorator set; this adds to it. */
export function configureRoute(controller: object, method: string | symbol, config: RouteConfig): void {
  const handler = Reflect.get(controller, method) as object;
  const earlier = Reflect.getMetadata(FASTIFY_ROUTE_CONFIG_METADATA, handler) as RouteConfig | undefined;
  Reflect.defineMetadata(FASTIFY_ROUTE_CONFIG_METADATA, { ...earlier, ...config }, handler);
}
