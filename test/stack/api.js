import { until } from './until.js';

/** A plain HTTP client, independent of the one that Morrow ships. */
export class Api {
  constructor(url, key) {
    this.url = url;
    this.key = key;
  }

  withKey(key) {
    return new Api(this.url, key);
  }

  /** Resolves with `{ status, headers, text, body }`. Text and bytes are sent as they are, all else as JSON. */
  async call(method, path, body, headers = {}) {
    const verbatim = body === undefined || typeof body === 'string' || ArrayBuffer.isView(body);
    const response = await fetch(this.url + path, {
      method,
      body: verbatim ? body : JSON.stringify(body),
      headers: {
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      signal: AbortSignal.timeout(60_000),
    });
    const text = await response.text();
    const isJson = text && response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      text,
      body: isJson ? JSON.parse(text) : text,
    };
  }

  /** Resolves with the body of a 2xx answer, and throws on any other. */
  async ok(method, path, body, headers) {
    const answer = await this.call(method, path, body, headers);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${answer.text}`);
    return answer.body;
  }

  get(path) {
    return this.ok('GET', path);
  }

  /** Publishes a workflow that an event of the same name starts, unless `more` has another trigger. */
  publish(name, steps, more = {}) {
    return this.ok('PUT', `/v1/workflows/${name}?publish=true`, { name, trigger: { event: name }, ...more, steps });
  }

  send(events) {
    return this.ok('POST', '/v1/events', events);
  }

  /** The items of every page. */
  async list(path, query = {}) {
    const items = [];
    let cursor;
    do {
      const page = await this.get(`${path}?${new URLSearchParams({ ...query, ...(cursor && { cursor }) })}`);
      items.push(...page.items);
      cursor = page.next;
    } while (cursor);
    return items;
  }

  /** Resolves with the matching waits once there are `count` of them. */
  untilWaits(query, count = 1) {
    return until(`${count} waits of ${JSON.stringify(query)}`, async () => {
      const waits = await this.list('/v1/waits', query);
      return waits.length >= count && waits;
    });
  }

  /** Resolves with the matching runs in full, newest first, once `count` of them have ended. */
  untilEnded(query, count = 1) {
    return until(`${count} ended runs of ${JSON.stringify(query)}`, async () => {
      const ended = (await this.list('/v1/runs', query)).filter((run) => run.endedAt);
      return ended.length >= count && Promise.all(ended.map((run) => this.get(`/v1/runs/${run.id}`)));
    });
  }
}
