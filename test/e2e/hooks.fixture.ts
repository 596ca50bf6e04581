import { startReceiver } from '../stack/index.js';

/**
 * One receiver for a file's tests, each on paths of its own. `script(path, ...answers)` sets a path's next answers,
 * after which it answers 200; an answer may be a function of the hit.
 */
export function useHooks() {
  const scripts = new Map<string, unknown[]>();
  let receiver;
  beforeAll(async () => {
    receiver = await startReceiver((hit) => {
      const answer = scripts.get(hit.path)?.shift() ?? 200;
      return typeof answer === 'function' ? answer(hit) : answer;
    });
  });
  afterAll(() => receiver.close());
  const url = (path: string) => `${receiver.url}/${path}`;
  return {
    url,
    /** A step that posts `n`, by default the event's. */
    step: (id: string, path: string, more = {}, n: unknown = '{{ event.data.n }}') => ({
      id,
      http: { url: url(path), body: { n } },
      ...more,
    }),
    script: (path: string, ...answers: unknown[]) => scripts.set(`/${path}`, answers),
    hits: (path: string) => receiver.hitsAt(`/${path}`),
    /** The hits at several paths, in order of arrival. */
    all: (...paths: string[]) => receiver.hits.filter((hit) => paths.includes(hit.path.slice(1))),
    numbers: (path: string) => receiver.hitsAt(`/${path}`).map((hit) => hit.body.n),
    until: (path: string, count = 1) => receiver.untilHits(`/${path}`, count),
  };
}

/** Each step's status and note codes, by `id` or `id#index`. */
export const told = (run) =>
  Object.fromEntries(
    run.steps.map(({ id, index, status, notes }) => [
      index === undefined ? id : `${id}#${index}`,
      [status, ...notes.map(({ code }) => code)].join(' '),
    ]),
  );

export const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
export const DAY_SECONDS = 86_400;
export const range = (count: number) => [...Array(count).keys()];

/** The most of these instants that fall within any span. */
export const mostWithin = (instants: number[], spanMs: number) =>
  Math.max(...instants.map((from) => instants.filter((at) => at >= from && at < from + spanMs).length));
