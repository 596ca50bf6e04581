import type { Routes } from './api.generated.js';

/** A method and a path as the OpenAPI document spells them, such as `GET /v1/runs/{id}`. */
export type Route = keyof Routes;
export type AnswerOf<R extends Route> = Routes[R]['answer'];
export type BodyOf<R extends Route> = NonNullable<Routes[R]['body' & keyof Routes[R]]>;
export type QueryOf<R extends Route> = NonNullable<Routes[R]['query' & keyof Routes[R]]>;

export type InputOf<R extends Route> = Omit<Routes[R], 'answer'> & { signal?: AbortSignal };
/** The input may be left out when nothing in it is required. */
export type Arguments<R extends Route> = object extends InputOf<R> ? [input?: InputOf<R>] : [input: InputOf<R>];

export type PagedRoute = { [R in Route]: AnswerOf<R> extends { items: unknown[]; next: unknown } ? R : never }[Route];
export type ItemOf<R extends Route> = AnswerOf<R> extends { items: (infer Item)[] } ? Item : never;

export interface Requester {
  request<R extends Route>(route: R, ...input: Arguments<R>): Promise<AnswerOf<R>>;
  items<R extends PagedRoute>(route: R, ...input: Arguments<R>): AsyncGenerator<ItemOf<R>>;
}
