import { describe, expect, it } from '@jest/globals';
import { compiled, member, problems, scopeOf } from '../../workflow.fixture.js';

const LONG = 9007199254740993123n;
const data = {
  n: 3,
  price: 19.99,
  name: 'Ann',
  none: null,
  no: false,
  long: LONG,
  list: [1, 'a', { b: LONG }],
  evil: '{{ vars.key }}',
};
const text = (log: string, values: object = data, more: object = {}) => member('text', { log }, values, more);
const json = (body: unknown, values: object = data) =>
  member('body', { http: { url: 'https://a.example/', body } }, values);

describe('tokens in text', () => {
  it.each([
    ['Hi {{ event.data.name }}, {{event.data.n}} {{ event.data.no }}', 'Hi Ann, 3 false'],
    ['{{ event.data.long }} {{ event.data.long | plus: 1 }}', `${LONG} ${LONG + 1n}`],
    ['{{ event.data.list }}', `[1,"a",{"b":${LONG}}]`],
    ['{{ event.data.list | json }}', `[1,"a",{"b":${LONG}}]`],
    ['{{ event.data.list | join: "-" }}', `1-a-{"b":${LONG}}`],
    ['{{ event.data.list[1] }} {{ event.data.list.size }} {{ event.data["name"] }}', 'a 3 Ann'],
    ['{{ event.data.price | times: 100 }} {{ 7 | divided_by: 2 }} {{ 1.005 | round: 2 }}', '1999 3.5 1.01'],
    ['{{ event.data.evil }} {{ event.data.evil | strip }}', '{{ vars.key }} {{ vars.key }}'],
    ['{{ event.data.gone.deep | default: "x" }} {{ event.data.none | upcase | default: "y" }}', 'x y'],
    ['{% if event.data.gone %}a{% else %}b{% endif %}', 'b'],
    ['{% if event.data.n > 2 and event.data.name == "Ann" %}a{% endif %}', 'a'],
    ['{% for x in (1..3) %}{{ x }}{% unless forloop.last %},{% endunless %}{% endfor %}', '1,2,3'],
    [
      '{% assign a = event.data.name | upcase %}{% capture b %}<{{ a }}>{% endcapture %}{{ b }}{{ b | size }}',
      '<ANN>5',
    ],
    [`{% if event.data.long == ${LONG} %}{{ 1 | plus: ${LONG} }}{% endif %}`, `${LONG + 1n}`],
    ['{% if event.data.list contains "a" and not event.data.no %}a{% endif %}', 'a'],
    ['{% raw %}{{ as written }}{% endraw %}', '{{ as written }}'],
    ['{{ event.data.list | where: "b" | map: "b" | first }}', `${LONG}`],
    [
      '{{ now }} {{ current_unix_timestamp }} {{ currentdate_unix_timestamp }}',
      '2027-06-07T10:00:00Z 1812362400 1812326400',
    ],
  ])('renders %s', (template, want) => expect(text(template)).toBe(want));

  it.each([
    '{{ event.data.gone }}',
    '{{ event.data.none }}',
    '{{ event.data.none.deep }}',
    '{{ event.data.none | upcase }}',
    '{{ "a" | append: event.data.gone }}',
    '{{ event.data.gone | default: event.data.none }}',
    '{% assign a = event.data.gone %}{{ a }}',
    '{% capture a %}{{ event.data.gone }}{% endcapture %}',
    '{% echo event.data.gone %}',
    '{{ event.constructor }}',
    '{{ event["__proto__"] }}',
  ])('finds no value in %s', (template) => expect(text(template)).toBe('missing_value'));

  it('does not calculate with what is no number', () => {
    expect(text('{{ event.data.name | plus: 1 }}')).toBe('bad_template');
    expect(text('{{ 1 | divided_by: 0 }}')).toBe('bad_template');
  });

  it.each([
    ['2027-03-14T07:30:00Z', '"%F %H:%M %Z %:z"', '2027-03-14 03:30 EDT -04:00'],
    ['2027-03-14 09:00', '"%a %-d%q %b, %l:%M %P"', 'Sun 14th Mar,  9:00 am'],
    [1805000000000, '"%s"', '1805000000'],
    ['now', '"%H:%M", "+05:30"', '15:30'],
    ['2060-01-01', '"%Y"', '2060'],
    ['soon', '"%Y"', 'unreadable'],
  ])("formats the date %s in the scope's zone", (at, format, want) => {
    expect(text(`{{ event.data.at | date: ${format} }}`, { at }, { timezone: 'America/New_York' })).toBe(want);
  });

  it.each([
    ["{% include 'package.json' %}", 'bad_template'],
    ["{% render 'package.json' %}", 'bad_template'],
    ["{% layout 'package.json' %}", 'bad_template'],
    ['{{ event.data.list | where_exp: "x", event.data.evil }}', 'bad_template'],
    ['{{ event.id | upcas }}', 'bad_template'],
    ['{{ event.id', 'bad_template'],
    ['{{ }}', 'bad_template'],
    ['{{ current_unix_timestamp + 60 }}', 'bad_template'],
    ['{{ evnt.id }}', 'unknown_variable'],
    ['{{ item }}', 'unknown_variable'],
    ['{% if incoming.id %}{% endif %}', 'unknown_variable'],
    ['{{ steps.nobody.output }}', 'unknown_step'],
    ['{{ steps.s0.body | json }}', 'unknown_variable'],
  ])('refuses to publish %s', (log, code) => expect(problems([{ log }])).toEqual([`steps[0].log ${code}`]));

  it.each([
    ['{% for a in (1..999999999) %}{% endfor %}', 'too_costly'],
    ['{% for a in (1..9999) %}{% for b in (1..9999) %}{% endfor %}{% endfor %}', 'too_costly'],
    ['{% assign s = "ab" %}{% for a in (1..60) %}{% assign s = s | append: s %}{% endfor %}', 'too_costly'],
    [
      '{% assign s = event.data.list %}{% for a in (1..60) %}{% assign s = s | push: s %}{% endfor %}{{ s }}',
      'too_costly',
    ],
    [
      '{% capture s %}ab{% endcapture %}{% for a in (1..60) %}{% capture s %}{{ s }}{{ s }}{% endcapture %}{% endfor %}',
      /too_/,
    ],
    ['{% for a in (1..1000) %}{{ event.data.big }}{% endfor %}', 'too_large'],
  ])('cuts short %s', (template, code) => expect(text(template, { ...data, big: 'x'.repeat(100_000) })).toMatch(code));

  it('measures a request in bytes', () => {
    expect(text('{{ event.data.s }}', { s: 'x'.repeat(1_000_000) })).toHaveLength(1_000_000);
    expect(text('{{ event.data.s }}', { s: 'é'.repeat(600_000) })).toBe('too_large');
  });
});

describe('tokens in JSON', () => {
  it('keeps the type of a value that is exactly one token', () => {
    const body = {
      n: '{{ event.data.n }}',
      more: ['{{ event.data.n | plus: 1 }}', '#{{ event.data.n }}', '{{ event.data.no }}', LONG],
      list: '{{ event.data.list }}',
      none: '{{ event.data.none | default: nil }}',
    };
    expect(json(body)).toBe(`{"n":3,"more":[4,"#3",false,${LONG}],"list":[1,"a",{"b":${LONG}}],"none":null}`);
  });

  it('keeps quotes, NUL, lone surrogates and __proto__ intact', () => {
    const s = '"\\\0\ud800';
    const body = json(JSON.parse('{"__proto__": "<{{ event.data.s }}>"}'), { s }) as string;
    expect(Object.entries(JSON.parse(body))).toEqual([['__proto__', `<${s}>`]]);
  });

  it('finds no value in null', () => expect(json({ a: '{{ event.data.none | strip }}' })).toBe('missing_value'));
});

describe('what an expression reads', () => {
  it('touches no other member of the scope', () => {
    const [step] = compiled([{ if: 'event.id == "e1"', log: '{{ event.id }}{% if vars.a %}a{% endif %}' }]).steps;
    const scope = scopeOf();
    for (const name of ['subject', 'steps', 'run']) {
      Object.defineProperty(scope, name, {
        enumerable: true,
        get() {
          throw new Error(name);
        },
      });
    }
    if (step?.body.kind !== 'action') throw new Error('Not an action');
    expect(step.body.request.evaluate(scope)).toEqual({ ok: true, value: { kind: 'log', text: 'e1' } });
    expect(step.if?.evaluate(scope)).toEqual({ ok: true, value: true });
    expect([...step.body.request.reads]).toEqual(['event', 'vars']);
  });

  it.each([
    '{{ subject.a }}',
    '{{ event.data[subject.a] }}',
    '{{ event.id | default: subject.a }}',
    '{% for a in subject.list %}{% endfor %}',
    '{% case 1 %}{% when subject.a %}{% endcase %}',
    '{% liquid\necho subject.a %}',
    '{{ ["subject"].a }}',
    '{% if false %}{% assign subject = 1 %}{% endif %}{{ subject.a }}',
  ])('sees the subject in %s', (log) => expect(compiled([{ log }]).readsSubject).toBe(true));

  it('knows whose output is read', () => {
    const read = (log: string) =>
      compiled([{ log: 'a' }, { log: 'b' }, { log }]).steps.map((step) => step.outputIsRead);
    expect(read('{{ steps.s0.status }} {{ steps.s1.output.a | json }}')).toEqual([false, true, false]);
    expect(read('{{ steps[event.id].output }}')).toEqual([true, true, true]);
  });
});

it.each([
  ['20 | minus: 19.99', '0.01'],
  ['0.1 | plus: 0.2', '0.3'],
  ['0.0001 | times: 0.001', '0.0000001'],
  ['1000000.1 | minus: 1000000', '0.1'],
  ['1.1 | times: 1.1', '1.21'],
  ['0.3 | divided_by: 0.1', '3'],
  ['1 | divided_by: 3', '0.333333333333333'],
  ['1 | divided_by: 3 | times: 3', '1'],
  ['5.5 | modulo: 1.1', '0'],
  ['-7 | modulo: 3', '2'],
  ['4.35 | times: 100 | floor', '435'],
  ['"19.99" | times: 3', '59.97'],
  ['1 | divided_by: 0', 'bad_template'],
])('calculates %s in decimal', (sum, want) => {
  expect(text(`{{ ${sum.replace(/^\S+/, 'event.data.a')} }}`, { a: JSON.parse(sum.split(' ')[0]) })).toBe(want);
});

it.each([
  ['%3N %N %g %5d %#p %^b %-m %_5Y', 'UTC', '250 250000000 27 00006 pm DEC 12  2027'],
  ['%F %H:%M %z', 'America/Vancouver', '2027-12-06 09:00 -0700'],
  ['%H:%M %:z %Z', 'W. Europe Standard Time', '17:00 +01:00 CET'],
])('prints a date as %s in %s', (format, zone, want) => {
  expect(text(`{{ event.data.at | date: "${format}", "${zone}" }}`, { at: '2027-12-06T16:00:00.250Z' })).toBe(want);
});
