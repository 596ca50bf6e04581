import type { Weekdays } from '../zones/wall.js';

/** What the law of a country says and date-holidays does not. Rules are in that package's own grammar. */
export interface Correction {
  remove?: string[];
  add?: string[];
  /** From the date on which the package has a holiday begin to the right one. */
  move?: Record<string, string>;
  /** A holiday on the weekend gives the next working day that is free. `except` names the rules that give none. */
  inLieu?: { weekend: Weekdays; except?: RegExp };
}

const SATURDAY_AND_SUNDAY: Weekdays = 0b110_0000;
const FRIDAY_AND_SATURDAY: Weekdays = 0b011_0000;

/** By country or region. A region has its country's too. */
export const CORRECTIONS: Readonly<Record<string, Correction>> = {
  CA: { inLieu: { weekend: SATURDAY_AND_SUNDAY } },
  'CA-BC': { add: ['09-30 since 2023'] },
  'CA-ON': { remove: ['easter 1'] },
  CN: {
    // Children's Day is a day off for children alone.
    remove: ['06-01'],
    add: ['chinese 01-0-03', '05-02 since 2025'],
    // The leap month of 2033 is the eleventh, and not the seventh.
    move: { '2033-10-07': '2033-09-08' },
    inLieu: { weekend: SATURDAY_AND_SUNDAY },
  },
  // A day between two holidays is one.
  JP: { add: ['2032-09-21', '2037-09-22', '2043-09-22', '2049-09-21', '2054-09-22', '2060-09-21', '2071-09-22'] },
  KR: { add: ['05-01 and if saturday,sunday then next monday since 2026'], move: { '2033-10-06': '2033-09-07' } },
  RU: {
    remove: ['03-08 and if sunday then next monday'],
    add: ['03-08'],
    // A decree places the days in lieu of January's holidays, and the package lists those of past years by date.
    inLieu: { weekend: SATURDAY_AND_SUNDAY, except: /^(01-|julian|\d{4}-)/ },
  },
  SA: {
    add: [
      '02-22 and if friday then previous thursday if saturday then next sunday since 2022',
      '09-23 and if friday then previous thursday if saturday then next sunday since 2005',
    ],
    inLieu: { weekend: FRIDAY_AND_SATURDAY, except: /^\d\d-\d\d/ },
  },
  // Each feast begins with half a day, on its eve.
  TR: { remove: ['1 Shawwal PT90H', '10 Dhu al-Hijjah PT114H'], add: ['1 Shawwal P3D', '10 Dhu al-Hijjah P4D'] },
};
