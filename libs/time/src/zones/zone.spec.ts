import { describe, expect, it } from '@jest/globals';
import { findZone, periodsOf, ZONE_RULES_VERSION, type Zone } from '../index.js';
import { outcome } from '../timing/timing.fixture.js';
import { DAY } from './wall.js';
import { zoneNames } from './zone.database.js';
import { LONG_NAMES, places, windowsNames } from './zone.tables.js';

function nameOrMessage(name: string): string {
  const found = findZone(name);
  return found.ok ? found.zone.name : found.message;
}

const zoneNamed = (name: string): Zone => (findZone(name) as { zone: Zone }).zone;

describe('the rules', () => {
  it('have a version', () => expect(ZONE_RULES_VERSION).toMatch(/^20\d\d[a-z]$/));

  it.each([
    ['America/Vancouver', '2027-12-06 09:00', '2027-12-06T16:00:00Z'],
    ['Canada/Pacific', '2027-03-14 02:30', '2027-03-14T09:30:00Z'],
    ['America/Edmonton', '2027-12-06 09:00', '2027-12-06T15:00:00Z'],
    ['America/Winnipeg', '2027-12-06 09:00', '2027-12-06T14:00:00Z'],
    ['Africa/Casablanca', '2027-06-15 10:00', '2027-06-15T10:00:00Z'],
    ['Africa/Monrovia', '1971-06-15 10:00', '1971-06-15T10:44:30Z'],
  ])('put %s %s at %s', (timezone, until, at) => expect(outcome({ until, timezone })).toBe(at));

  it.each([2038, 2100, 2498, 2499, 2500, 2899, 2900, 9999])('change the clocks on the right Sundays of %i', (year) => {
    const periods = periodsOf(zoneNamed('America/New_York'), Date.UTC(year, 0, 1), Date.UTC(year, 11, 31));
    const sundayFrom = (at: number): number => at + ((7 - new Date(at).getUTCDay()) % 7) * DAY;
    expect(periods.map(({ abbreviation }) => abbreviation)).toEqual(['EST', 'EDT', 'EST']);
    expect(periods[0]?.until).toBe(sundayFrom(Date.UTC(year, 2, 8, 7)));
    expect(periods[1]?.until).toBe(sundayFrom(Date.UTC(year, 10, 1, 6)));
  });

  it.each([
    ['Europe/Jersey', '2027-07-15 09:00 BST', '2027-07-15T08:00:00Z'],
    ['Asia/Dhaka', '2027-07-15 09:00 BST', '2027-07-15T03:00:00Z'],
    ['Asia/Dubai', '2027-07-15 09:00 GST', '2027-07-15T05:00:00Z'],
    ['America/Edmonton', '2027-12-15 09:00 CST', '2027-12-15T15:00:00Z'],
    ['America/Winnipeg', '2027-12-15 09:00 CST', 'ambiguous'],
  ])('say what %s goes by: %s', (timezone, until, at) => expect(outcome({ until, timezone })).toBe(at));
});

describe('a timezone', () => {
  it.each([
    ['asia/calcutta', 'Asia/Calcutta'],
    ['europe/isle_of_man', 'Europe/Isle_of_Man'],
    ['us/eastern', 'US/Eastern'],
    ['W. Europe Standard Time', 'Europe/Berlin'],
    [' gmt\u00a0standard time', 'Europe/London'],
    ['India Standard Time', 'Asia/Kolkata'],
    ['Eastern Standard Time', 'America/New_York'],
    ['Arabian Standard Time', 'Asia/Dubai'],
    ['US Mountain Standard Time', 'America/Phoenix'],
    ['US Mountain Time', 'America/Denver'],
    ['Central Standard Time (Mexico)', 'America/Mexico_City'],
    ['Russia Time Zone 3', 'Europe/Samara'],
    ['Pacific Daylight Time', 'America/Los_Angeles'],
    ['Pacific Time - US & Canada', 'America/Los_Angeles'],
    ['Eastern Time (US & Canada)', 'America/New_York'],
    ['Eastern Time (ET)', 'America/New_York'],
    ['Central European Time', 'Europe/Paris'],
    ['Brasília Time', 'America/Sao_Paulo'],
    ['London time', 'Europe/London'],
    ['Greenwich Mean Time', 'UTC'],
    ['(UTC+01:00) Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna', 'Europe/Berlin'],
    ['(UTC+01:00) Amsterdam, Berlin…', 'Europe/Berlin'],
    ['(UTC) Dublin, Edinburgh, Lisbon, London', 'Europe/London'],
    ['(UTC-07:00) La Paz, Mazatlan', 'America/Mazatlan'],
    ['(UTC+08:00) Beijing, Chongqing, Hong Kong, Urumqi', 'Asia/Shanghai'],
    ['(GMT-06:00) Central Standard Time - Mexico City', 'America/Mexico_City'],
    ['(GMT-04:00) Eastern Time - US & Canada', 'America/New_York'],
  ])('%j is %s', (name, zone) => expect(nameOrMessage(name)).toBe(zone));

  it.each([
    ['Australian Eastern Standard Time', /Australia\/Sydney.*Australia\/Brisbane/],
    ['Samoa Time', /Pacific\/Apia.*Pacific\/Pago_Pago/],
    ['(UTC+03:00) Athens, Istanbul', /Europe\/Athens or Europe\/Istanbul/],
    ['(UTC+05:00) Berlin', /offset that Europe\/Berlin does not have/],
    ['(UTC+01:00) Berlin, Atlantis', /not a time zone/],
    ['Pacific Time (Canada)', /not a time zone/],
    ['Christmas time', /not a time zone/],
    ['Tokyo Daylight Time', /not a time zone/],
    ['constructor', /not a time zone/],
  ])('%j is refused', (name, why) => expect(nameOrMessage(name)).toMatch(why));

  it('may be any zone that is listed, and any that a table names', () => {
    const names = [...zoneNames(), ...LONG_NAMES.values(), ...[...places().values()].flat()];
    expect(names).toEqual(expect.arrayContaining(['Asia/Kolkata', 'Europe/Amsterdam', 'America/Coyhaique']));
    expect(names.map(nameOrMessage)).toEqual(names);
  });

  it("may be any of Windows's names", () => {
    const named = [...windowsNames()].filter(([name]) => !name.startsWith('utc'));
    expect(named.length).toBeGreaterThan(130);
    expect(named.map(([name]) => [name, nameOrMessage(name)])).toEqual(named);
  });
});
