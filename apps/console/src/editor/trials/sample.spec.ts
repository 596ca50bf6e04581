import { expect, it } from '@jest/globals';
import { guessSample } from './sample.js';

it('makes up a value for each field that is read, and none for one that is only tested for', () => {
  const source = `if: '!has(subject.unsubscribedAt) && event.data.total > 20 && event.data.plan.startsWith("a")'
    to: '{{ subject.email }} {{ subject.id }}'
    until: '{{ event.data.visit.starts_at }}'`;
  expect(guessSample(source, Date.UTC(2027, 0, 1))).toEqual({
    subject: 'customer-1',
    data: { total: 100, plan: 'Sample plan', visit: { starts_at: '2027-01-08T15:00:00Z' } },
    attributes: { email: 'customer@example.com' },
  });
});
