import { searchZones } from './zone.search.js';

it.each([
  ['new york', 'America/New_York'],
  ['  NEW_Y', 'America/New_York'],
  ['Kolkata', 'Asia/Kolkata'],
  ['Kyiv', 'Europe/Kyiv'],
  ['Pacific Time', 'America/Los_Angeles'],
  ['pacific t', 'America/Los_Angeles'],
  ['São Paulo', 'America/Sao_Paulo'],
  ['europe/ber', 'Europe/Berlin'],
  ['+5:30', '+05:30'],
  ['', 'UTC'],
  ['no such place', undefined],
])('finds "%s"', (typed, first) => expect(searchZones(typed, 5)[0]?.name).toBe(first));
