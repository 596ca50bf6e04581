import { describe, expect, it } from '@jest/globals';
import { compiled, problems, scopeOf } from '../../workflow.fixture.js';

const data = {
  n: 7,
  price: 2.5,
  long: 9007199254740993123n,
  name: 'Ann',
  none: null,
  list: [1, 2, 3],
  people: [{ age: 30 }, {}],
  at: '2027-06-07T13:00:00+02:00',
  many: Array.from({ length: 10_000 }, (_, index) => index),
  as: `${'a'.repeat(5000)}!`,
};

function outcome(condition: string) {
  const result = compiled([{ if: condition.replaceAll('$', 'event.data.'), log: 'a' }]).steps[0]!.if!.evaluate(
    scopeOf(data),
  );
  return result.ok ? result.value : result.code;
}

function items(loop: unknown, values: object = data) {
  const { body } = compiled([{ loop, steps: [{ id: 'a', log: 'a' }] }]).steps[0]!;
  const result = body.kind === 'loop' ? body.items.evaluate(scopeOf(values)) : undefined;
  return result?.ok ? result.value : result?.code;
}

describe('a condition', () => {
  it.each([
    "'😀a'.indexOf('a') == 1 && 'a😀a'.lastIndexOf('a') == 2 && '😀a'.substring(0, 1) == '😀' && '\uFFFD' < '😀'",
    "duration('0') == duration('0s')",
    "timestamp('2027-12-06T16:00:00Z').getHours('America/Vancouver') == 9",
    '$n + 1 == 8 && $n * 1.5 == 10.5 && $n % 2 == 1 && -$n < 0 && $price + 1 == 3.5',
    '$n / 2 == 3.5 && 7 / 2 == 3 && int($n) / 2 == 3 && $n == 7.0 && $n == 7u',
    '$n in [1, 7] && !($n in [1.5]) && $list[$n - 6] == 2 && $list == [1, 2, 3] && "n" in event.data',
    '$long == 9007199254740993123 && $long != 9007199254740993124 && $long + 1 > $long',
    '$long + $n == 9007199254740993130 && string($long) == "9007199254740993123"',
    'has($n) && has($none) && $none == null && !has($gone) && !has($gone.deep) && !has(event.constructor)',
    'has(event.data["name"]) && $name != 7',
    '$gone > 1 || true',
    '!($gone > 1 && false)',
    '$people.exists(p, p.age > 20) && $list.all(x, x > 0) && $list.exists_one(x, x == 2)',
    '$list.map(x, x * 2) == [2, 4, 6] && $list.filter(x, x > 1).size() == 2 && $list.map(x, x > 2, x + 1) == [4]',
    '$list.all(x, $list.exists(y, y == x)) && {"a": 1}.a == 1 && {"a": 1} == {"a": 1.0}',
    '$many.all(x, x >= 0 && x < size($many))',
    '$name.startsWith("A") && $name.matches("(?i)^an+") && $name.lowerAscii() + "!" == "ann!" && size($name) == 3',
    'now < timestamp($at) && now + duration("1h") == $at && now - run.startedAt == duration("60m")',
    'now.getHours() == 10 && now.getHours("Europe/Berlin") == 12 && now.getDayOfWeek() == 1',
    'current_unix_timestamp == int(now) && type($name) == string && ($n > 5 ? "a" : "b") == "a"',
    'double("2.5") == $price && int("7") == $n',
  ])('holds: %s', (condition) => expect(outcome(condition)).toBe(true));

  it.each([
    '$gone',
    '$gone > 1',
    '$n',
    '$name',
    '$none',
    '$name > 1',
    '$n / 0 > 1',
    '$list[3] == 1',
    '$gone || false',
    'int($name) > 0',
  ])('cannot be evaluated: %s', (condition) => expect(outcome(condition)).toBe('bad_condition'));

  it.each([
    '$many.all(a, $many.all(b, $many.all(c, true))) || true',
    '$many.exists(a, $many.exists(b, $gone))',
    `size([$as]${'.map(s, s + s)'.repeat(40)}) > 0`,
    `[$list]${'.map(s, [s, s])'.repeat(60)}.all(s, s == s)`,
    `[$long]${'.map(n, n * n)'.repeat(40)}[0] > 0`,
    '$many.all(a, $as.matches("(a|aa)+!"))',
  ])('is cut short when it costs too much: %#', (condition) => expect(outcome(condition)).toBe('bad_condition'));

  it('matches a pattern that would backtrack for ever', () => expect(outcome('$as.matches("^(a+)+b")')).toBe(false));

  it.each([
    ['event.data.n >', 'bad_condition'],
    ['{{ event.data.n }} > 1', 'bad_condition'],
    ['event.id.startswith("a")', 'bad_condition'],
    ['event.id.matches("(")', 'bad_condition'],
    ['now > now - duration("3d")', 'bad_condition'],
    ['has(subject)', 'bad_condition'],
    [`${'('.repeat(2000)}true${')'.repeat(2000)}`, 'bad_condition'],
    ['data.n > 1', 'unknown_variable'],
    ['index > 1', 'unknown_variable'],
    ['steps.nobody.status == "failed"', 'unknown_step'],
  ])('is refused on publishing: %#', (condition, code) => {
    expect(problems([{ if: condition, log: 'a' }])).toEqual([`steps[0].if ${code}`]);
  });

  it('counts with the index of a loop', () => {
    const step = compiled([{ loop: '[1]', steps: [{ id: 'a', if: 'index + 1 == item', log: 'a' }] }]).stepsById.get(
      'a',
    );
    expect(step?.if?.evaluate(scopeOf({}, { index: 2, item: 3 }))).toEqual({ ok: true, value: true });
  });
});

describe("a loop's list", () => {
  it('is plain JSON', () => {
    expect(items('[1, event.data.long, now, {"a": 2}]')).toEqual([1, data.long, '2027-06-07T10:00:00Z', { a: 2 }]);
    expect(items(['a', '{{ event.data.n }}'])).toEqual(['a', 7]);
  });

  it('must be a list of at most 10,000 items', () => {
    expect(items('event.data.many')).toHaveLength(10_000);
    expect(items('event.data.many + [1]')).toBe('too_many_items');
    expect(items('event.data.name')).toBe('bad_condition');
  });
});
