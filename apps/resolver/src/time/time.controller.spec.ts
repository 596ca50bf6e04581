import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { startTestService, type TestService } from '@morrow/service/testing';
import { Module } from '@nestjs/common';
import { TimeController } from './time.controller.js';

@Module({ controllers: [TimeController] })
class TimeModule {}

let service: TestService;
beforeAll(async () => void (service = await startTestService([TimeModule])));
afterAll(() => service.close());

const now = '2027-03-13T12:00:00Z';
const resolve = (body: object) => service.call('POST', '/v1/time/resolve', { now, ...body });

it("resolves with the request's settings, for that request alone", async () => {
  const workspace = { timezone: 'America/New_York', synonyms: { 'tea time': '4pm' } };
  expect(await resolve({ timing: { until: 'tomorrow tea time' }, workspace })).toMatchObject({
    status: 200,
    body: {
      at: '2027-03-14T20:00:00Z',
      notes: [],
      explanation: expect.arrayContaining([expect.stringContaining('synonyms')]),
    },
  });
  expect((await resolve({ timing: { until: '9am' } })).body).toMatchObject({
    at: '2027-03-13T09:00:00Z',
    notes: [{ code: 'already_passed' }],
  });
});

it.each([
  [{ timing: { until: '03/04/2027' } }, 'ambiguous', 'timing.until', 'dateOrder'],
  [{ timing: { until: 180599940000000 } }, 'unreadable', 'timing.until', 'Unix time'],
  [{ timing: { for: '1 day', window: { from: '{{ subject.wakes }}' } } }, 'unreadable', 'timing.window', 'token'],
  [{ timing: { for: '1 day' }, workspace: { timezone: 'EST' } }, 'bad_timezone', 'timing.timezone', 'abbreviation'],
])('refuses %j with its cause', async (body, code, path, why) => {
  expect(await resolve(body)).toMatchObject({
    status: 422,
    body: { code, detail: expect.stringContaining(why), errors: [{ path }] },
  });
});

it('lists occurrences with what a clock change drops', async () => {
  const list = (schedule: object) => service.call('POST', '/v1/time/occurrences', { schedule, after: now, count: 1 });
  expect(
    await list({ every: 'day', at: '02:30', timezone: 'America/New_York', dst: { skipped: 'skip' } }),
  ).toMatchObject({
    status: 200,
    body: {
      description: 'At 02:30, every day (America/New_York)',
      occurrences: [{ at: '2027-03-15T06:30:00Z' }],
      dropped: [{ local: 'Sunday 2027-03-14 02:30', reason: 'skipped' }],
    },
  });
  expect((await list({ every: 'month', on: 21, dayOff: 'earlier' })).body.occurrences).toMatchObject([
    { at: '2027-03-19T00:00:00Z', movedFrom: 'Sunday 2027-03-21' },
  ]);
  expect((await list({ every: 'day', starts: '{{ subject.joined }}' })).body.detail).toContain('token');
  expect(await list({ cron: '0 9 30 2 *' })).toMatchObject({ status: 422, body: { code: 'bad_schedule' } });
});

it("gives a zone's clock changes by the rules that Morrow ships", async () => {
  const { body } = await service.call('GET', '/v1/time/zone?name=America/Vancouver');
  expect(body.periods.find(({ to }) => to > '2027-12-06')).toMatchObject({ offsetMs: -7 * 3_600_000 });
  expect((await service.call('GET', '/v1/time/zone?name=Mars')).status).toBe(422);
});
