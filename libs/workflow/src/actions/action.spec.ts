import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { compiled, member, problems, rendered, scopeOf } from '../workflow.fixture.js';
import { ACTIONS, secretsOf } from './index.js';

const X = '{{ event.data.x }}';
const url = (template: string, x: unknown, allowHosts?: string[]) =>
  member(
    'url',
    { http: { url: template, allowHosts } },
    { x },
    { vars: { api: 'https://api.example/v1/', key: 'a&b' } },
  );

describe('a URL', () => {
  it.each([
    [
      `https://a.example/u/${X}?q=${X}`,
      'a/b?c#d é',
      'https://a.example/u/a%2Fb%3Fc%23d%20%C3%A9?q=a%2Fb%3Fc%23d%20%C3%A9',
    ],
    ['https://a.example/{{ event.data.x | url_encode }}', 'a/b', 'https://a.example/a%2Fb'],
    ['https://a.example/{{ event.data.x | raw }}', 'a/b', 'https://a.example/a%2Fb'],
    [`{% capture p %}u/${X}{% endcapture %}https://a.example/{{ p }}`, 'a/b', 'https://a.example/u/a%2Fb'],
    [`{{ vars.api }}/orders/${X}?key={{ vars.key }}`, 7, 'https://api.example/v1/orders/7?key=a%26b'],
    ['{{ vars.other | default: "https://b.example" }}/a', 7, 'https://b.example/a'],
    [`https://a.example/?q=${X}`, '..', 'https://a.example/?q=..'],
    [`https://a.example/u/${X}/a`, '..', 'bad_url'],
    [`https://a.example/u/${X}${X}`, '.', 'bad_url'],
    [`{{ vars.api }}${X}`, '..', 'bad_url'],
    ['{% assign vars = event.data %}{{ vars.x }}', 'https://b.example', 'host_not_allowed'],
    ['{{ vars.other | default: event.data.x }}', 'https://b.example', 'host_not_allowed'],
    [`{% capture p %}${X}{% endcapture %}https://{{ p }}/`, 'b.example', 'host_not_allowed'],
    [`{% if true %}https://a.example{% endif %}${X}`, '.b.example', 'host_not_allowed'],
  ])('%s with %s', (template, x, want) => expect(url(template, x)).toBe(want));

  it.each([
    [X, 'https://a.example/p?q=1&r=2', 'https://a.example/p?q=1&r=2'],
    [X, 'https://a.example@b.example/', 'host_not_allowed'],
    [X, 'https://a.example.b.example/', 'host_not_allowed'],
    [X, 'https://c.example:8443/', 'https://c.example:8443/'],
    [X, 'https://c.example/', 'host_not_allowed'],
    [X, 'ftp://a.example/', 'bad_url'],
    [`https://${X}.shop.example/a`, 'one', 'https://one.shop.example/a'],
    [`https://${X}.shop.example/a`, 'b.example/', 'bad_url'],
  ])('%s with %s and allowHosts', (template, x, want) => {
    expect(url(template, x, ['A.example', 'c.example:8443', '*.shop.example'])).toBe(want);
  });

  it.each([X, `https://${X}/a`, `https://a.example${X}`, `https://a.example:${X}/`])(
    'cannot be published as %s',
    (template) => {
      expect(problems([{ http: { url: template } }, { redirect: template }])).toEqual([
        'steps[0].http.url host_not_allowed',
        'steps[1].redirect host_not_allowed',
      ]);
    },
  );

  it('keeps its host and the shape of its path whatever the data', () => {
    const { body } = compiled([{ http: { url: `https://a.example/u/${X}/end` } }]).steps[0]!;
    const data = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ unit: fc.constantFrom(...'./\\%2e?#@\t \ud800') }),
    );
    fc.assert(
      fc.property(data, (x) => {
        const result = body.kind === 'action' ? body.request.evaluate(scopeOf({ x })) : undefined;
        if (result?.ok)
          expect(new URL((result.value as { url: string }).url).href).toMatch(
            /^https:\/\/a\.example\/u\/[^/?#]*\/end$/,
          );
        else expect(['.', '..']).toContain(x);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe('an http action', () => {
  const http = (more: object) => ({ http: { url: 'https://a.example/', ...more } });

  it('is a JSON POST by default, and leaves secrets unread', () => {
    expect(
      rendered(http({ body: { a: 1 }, headers: { Authorization: { secret: 'KEY' }, 'X-N': 5 }, accept: 404 })),
    ).toEqual({
      kind: 'http',
      url: 'https://a.example/',
      method: 'POST',
      headers: { Authorization: { secret: 'KEY' }, 'X-N': '5', 'content-type': 'application/json' },
      body: '{"a":1}',
      timeoutMs: 30_000,
      accept: [404],
    });
  });

  it('escapes data as the content type needs', () => {
    const x = { x: 'a&b=<c>' };
    expect(member('body', http({ form: { a: X, n: [1, 2] } }), x)).toBe('a=a%26b%3D%3Cc%3E&n=1&n=2');
    expect(member('body', http({ body: `<a>${X}</a>`, headers: { 'Content-Type': 'text/xml' } }), x)).toBe(
      '<a>a&amp;b=&lt;c&gt;</a>',
    );
    expect(member('body', http({ body: X, headers: { 'Content-Type': 'text/plain' } }), x)).toBe(x.x);
  });

  it('marks the secrets that the author wrote in a body, and none that data brings', () => {
    const body = { a: X, b: [{ secret: 'KEY' }], c: { secret: X } };
    const request = rendered(http({ body }), { x: { secret: 'KEY' } });
    expect(request).toMatchObject({
      body: '{"a":{"secret":"KEY"},"b":[{"secret":"KEY"}],"c":{"secret":{"secret":"KEY"}}}',
      bodySecrets: [{ secret: 'KEY', start: 27, end: 43, as: 'json' }],
    });
    expect(rendered(http({ form: { a: X, key: { secret: 'KEY' } } }), { x: '{secret:KEY}' })).toMatchObject({
      body: 'a=%7Bsecret%3AKEY%7D&key={secret:KEY}',
      bodySecrets: [{ secret: 'KEY', start: 25, end: 37, as: 'form' }],
    });
  });

  it('lets no data break a header', () => {
    expect(rendered(http({ headers: { a: X } }), { x: 'a\r\nb: c' })).toBe('bad_header');
    expect(member('headers', http({ headers: { a: X } }), { x: 'Zoë' })).toEqual({ a: 'Zo%C3%AB' });
  });

  it.each([
    [{ url: 'a.example' }, 'url bad_url'],
    [{ method: 'FETCH' }, 'method invalid_value'],
    [{ method: 'get', body: {} }, 'body conflict'],
    [{ body: {}, form: {} }, 'form conflict'],
    [{ body: `{"a": "${X}"}` }, 'body bad_body'],
    [{ timeout: '1 hour' }, 'timeout too_large'],
    [{ timeout: 30 }, 'timeout unreadable'],
    [{ headers: { Host: 'b' } }, 'headers.Host bad_header'],
    [{ url: { secret: 'OTHER' } }, 'url unknown_secret'],
    [{ body: { a: { secret: 'OTHER' } } }, 'body.a unknown_secret'],
    [{ form: { a: { secret: 'OTHER' } } }, 'form.a unknown_secret'],
  ])('is refused with %j', (more, want) =>
    expect(problems([http(more)], {}, { secrets: ['KEY'] })).toEqual([`steps[0].http.${want}`]),
  );
});

describe('a login', () => {
  const secretUses = new Map([
    ['KEY', 'value'],
    ['CRM', 'login'],
    ['HOOK', 'verify'],
  ]);
  const options = { secrets: [...secretUses.keys()], secretUses };
  const auth = { secret: 'CRM' };
  const http = (more) => ({ http: { url: 'https://a.example', ...more } });

  it('stays a name in the request, in the simulator and in the log', () => {
    expect(problems([http({ auth, headers: { a: { secret: 'KEY' } } })], {}, options)).toEqual([]);
    const request = rendered(http({ auth }));
    expect(secretsOf(request)).toEqual(['CRM']);
    expect([ACTIONS.http.simulated(request), ACTIONS.http.view(request, String)]).toMatchObject([{ auth }, { auth }]);
  });

  it.each([
    [{ auth, headers: { AUTHORIZATION: 'a' } }, 'headers.AUTHORIZATION conflict'],
    [{ auth: 'CRM' }, 'auth wrong_type'],
    [{ auth: { secret: X } }, 'auth unknown_secret'],
    [{ auth: { secret: 'OTHER' } }, 'auth unknown_secret'],
    [{ auth: { secret: 'KEY' } }, 'auth secret_kind'],
    [{ url: auth }, 'url secret_kind'],
    [{ headers: { a: auth } }, 'headers.a secret_kind'],
    [{ body: { a: auth } }, 'body.a secret_kind'],
    [{ form: { a: auth } }, 'form.a secret_kind'],
    [{ headers: { a: { secret: 'HOOK' } } }, 'headers.a secret_host'],
  ])('is refused with %j', (more, want) =>
    expect(problems([http(more)], {}, options)).toEqual([`steps[0].http.${want}`]),
  );

  it('has no kind for one who may not know the names', () =>
    expect(problems([http({ auth: { secret: 'KEY' } })], {}, { secretUses })).toEqual([]));
});

describe('a mail', () => {
  const mail = (more: object) => ({ email: { to: 'a@a.example', subject: 'Hi', text: 'Hi', ...more } });

  it.each([
    [`${X}, b@a.example`, 'a@a.example', ['a@a.example', 'b@a.example']],
    [X, 'Ann Lee <a@a.example>', ['"Ann Lee" <a@a.example>']],
    [`${X} <a@a.example>`, 'Lee, "A" <b@b.example>', ['"Lee, \\"A\\" <b@b.example>" <a@a.example>']],
    ['"Lee, Ann" <a@a.example>', '', ['"Lee, Ann" <a@a.example>']],
    [X, 'a@a.example, b@b.example', 'bad_address'],
    [X, 'a@a.example b@b.example', 'bad_address'],
    [X, 'a@a.example\r\nBcc: b@b.example', 'bad_address'],
    [X, ['a@a.example', 'b@b.example'], 'bad_address'],
    [X, '', 'bad_address'],
  ])('goes to %s with %j', (to, x, want) => expect(member('to', mail({ to }), { x })).toEqual(want));

  it('keeps its subject on one line', () => {
    expect(member('subject', mail({ subject: X }), { x: 'a\r\nBcc: b' })).toBe('a Bcc: b');
  });

  it.each([
    `<p>${X}</p>`,
    '<p>{{ event.data.x | raw }}</p>',
    '<p>{{ event.data.x | escape }}</p>',
    '<p>{{ event.data.x | newline_to_br }}</p>',
    '<p>{% echo event.data.x %}</p>',
    '{% assign a = event.data.x %}<p>{{ a }}</p>',
    `{% capture a %}<p>${X}</p>{% endcapture %}{{ a }}`,
  ])('escapes data once in %s', (html) =>
    expect(member('html', mail({ html }), { x: '<b a="&">' })).toBe('<p>&lt;b a=&quot;&amp;&quot;&gt;</p>'),
  );

  it('needs SMTP and an allowed sender', () => {
    expect(problems([mail({})], {}, { services: { email: false, kafka: true } })).toEqual([
      'steps[0].email not_configured',
    ]);
    const options = { mailSenders: ['@a.example'] };
    expect(problems([mail({ from: 'Shop <x@A.example>' }), mail({ from: 'x@b.example' })], {}, options)).toEqual([
      'steps[1].email.from sender_not_allowed',
    ]);
  });
});

describe('the other actions', () => {
  it("publish only to allowed topics, and never to Morrow's own", () => {
    const steps = ['orders.new', 'other', 'morrow.events'].map((topic) => ({ kafka: { topic, value: 'a' } }));
    expect(problems(steps, {}, { kafkaTopics: ['orders.*', 'morrow.events'] })).toEqual([
      'steps[1].kafka.topic topic_not_allowed',
      'steps[2].kafka.topic topic_not_allowed',
    ]);
    expect(rendered({ kafka: { topic: 't', key: X, value: { x: X } } }, { x: 1 })).toMatchObject({
      key: '1',
      value: '{"x":1}',
    });
  });

  it('emit no reserved type and no unfit subject', () => {
    expect(problems([{ emit: { type: 'morrow.run.errored' } }])).toEqual(['steps[0].emit.type reserved_event']);
    expect(rendered({ emit: { type: X } }, { x: 'morrow.subject.updated' })).toBe('reserved_event');
    for (const x of ['', 'a\0', '\ud800', 'a'.repeat(257)])
      expect(rendered({ emit: { type: 'a', subject: X } }, { x })).toBe('bad_key');
    expect(rendered({ emit: { type: 'a', subject: X } }, { x: '😀' })).toEqual({
      kind: 'emit',
      type: 'a',
      subject: '😀',
      data: '{}',
    });
  });

  it.each([undefined, { attempts: 20 }, { attempts: 100 }])('retry for about a day with %j', (retry) => {
    const { body } = compiled([{ log: 'a', retry }]).steps[0]!;
    if (body.kind !== 'action') throw new Error('Not an action');
    const { attempts, backoffMs, factor } = body.retry;
    const hours = (backoffMs * (factor ** (attempts - 1) - 1)) / (factor - 1) / 3_600_000;
    expect([attempts, hours > 20 && hours < 30]).toEqual([retry?.attempts ?? 8, true]);
  });
});
