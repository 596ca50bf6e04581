import { describe, expect, it } from '@jest/globals';
import { DEFAULT_RETRY, prepareCall } from './index.js';

const http = { url: 'https://a.example/' };

describe('a call', () => {
  it('takes all text as it stands', () => {
    const body = { text: '{{ vars.key }} {%', id: 9007199254740993123n };
    const throttle = { key: '{{ a', limit: 2, per: '1s' };
    expect(
      prepareCall({ delay: '2 hours', http: { ...http, body, headers: { a: '{{ b }}' } }, throttle }),
    ).toMatchObject({
      timing: { for: '2 hours' },
      request: { body: '{"text":"{{ vars.key }} {%","id":9007199254740993123}', headers: { a: '{{ b }}' } },
      retry: DEFAULT_RETRY,
      throttle: { key: '{{ a', limit: 2, perMs: 1000 },
    });
  });

  it.each([
    [{ http }, 'delay', 'required'],
    [{ delay: '1h' }, '', 'conflict'],
    [{ delay: { for: '1h', queue: 'a' }, http }, 'delay.queue', 'misplaced'],
    [{ delay: '1h', http: { url: 'nowhere' } }, 'http.url', 'bad_url'],
    [{ delay: '1h', http: { ...http, headers: { a: 'b\r\nc' } } }, 'http.headers.a', 'bad_header'],
    [{ delay: '1h', http: { ...http, body: 'é'.repeat(600_000) } }, 'http', 'too_large'],
    [{ delay: '1h', kafka: { topic: 'a', value: 1 } }, 'kafka', 'not_configured'],
  ])('is refused: %#', (call, path, code) => {
    expect(prepareCall(call, { services: { email: true, kafka: false } })).toMatchObject({ errors: [{ path, code }] });
  });
});
