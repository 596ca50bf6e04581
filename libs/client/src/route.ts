import type { paths } from './api.generated.js';

type Method = 'get' | 'put' | 'post' | 'patch' | 'delete';
type Served<P extends keyof paths> = { [M in Method]: paths[P][M] extends { responses: unknown } ? M : never }[Method];

/** A member that is required, optional or absent as its value is. */
type Member<Name extends string, Value> = [NonNullable<Value>] extends [never]
  ? unknown
  : undefined extends Value
    ? { [K in Name]?: Value }
    : { [K in Name]: Value };

/** JSON as its value, and any other media type as text. */
type Content<Of> = Of extends { content: infer Media }
  ? { [M in keyof Media]: M extends `${string}json` ? Media[M] : string }[keyof Media]
  : undefined;

type Answer<Responses> = {
  [S in keyof Responses]: S extends 200 | 201 | 202 ? Content<Responses[S]> : S extends 204 ? void : never;
}[keyof Responses];

type Conditions<Header> = [NonNullable<Header>] extends [never]
  ? unknown
  : { ifMatch?: string | null; ifNoneMatch?: string };

type Described<Operation> = Operation extends {
  parameters: { path?: unknown; query?: unknown; header?: unknown };
  requestBody?: unknown;
  responses: infer Responses;
}
  ? Member<'params', Operation['parameters']['path']> &
      Member<'query', Operation['parameters']['query']> &
      Conditions<Operation['parameters']['header']> &
      Member<'body', Content<Operation['requestBody']>> & { answer: Answer<Responses> }
  : never;

type Operations = {
  [P in keyof paths & `/v1/${string}`]: { [M in Served<P>]: [`${Uppercase<M>} ${P}`, paths[P][M]] }[Served<P>];
}[keyof paths & `/v1/${string}`];

/** What each route takes and answers. */
export type Routes = { [O in Operations as O[0]]: Described<O[1]> };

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
