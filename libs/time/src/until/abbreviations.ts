import type { Instant } from '../instant.js';
import type { Zone } from '../zones/zone.js';

/** Abbreviations with one common meaning, in hours ahead of UTC. They mean that offset all year. */
// prettier-ignore
export const OFFSETS: ReadonlyMap<string, number> = new Map(Object.entries({
  utc: 0, ut: 0, gmt: 0, z: 0, zulu: 0,
  est: -5, edt: -4, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7, akst: -9, akdt: -8, hst: -10, hdt: -9,
  adt: -3, nst: -3.5, ndt: -2.5, brt: -3,
  wet: 0, west: 1, cet: 1, cest: 2, mez: 1, mesz: 2, eet: 2, eest: 3, msk: 3, trt: 3, idt: 3,
  wat: 1, sast: 2, pkt: 5, npt: 5.75, ict: 7, wib: 7, hkt: 8, sgt: 8, myt: 8, pht: 8, jst: 9, kst: 9,
  awst: 8, acst: 9.5, acdt: 10.5, aest: 10, aedt: 11, nzst: 12, nzdt: 13,
}));

/** Names that follow a region's clock through the year. */
// prettier-ignore
export const REGIONS: ReadonlyMap<string, string> = new Map(Object.entries({
  et: 'America/New_York', ct: 'America/Chicago', mt: 'America/Denver', pt: 'America/Los_Angeles',
  eastern: 'America/New_York', central: 'America/Chicago', mountain: 'America/Denver', pacific: 'America/Los_Angeles',
}));

/**
 * Abbreviations that several places share, and those that are also words. Each has the zones that go by it although
 * the IANA database gives them only digits.
 */
// prettier-ignore
export const SHARED: ReadonlyMap<string, RegExp | undefined> = new Map(Object.entries({
  cst: undefined, ist: undefined, cat: undefined, eat: undefined,
  bst: /^Asia\/(?:Dhaka|Dacca)$/,
  ast: /^Asia\/(?:Riyadh|Aden|Baghdad|Bahrain|Kuwait|Qatar)$/,
  gst: /^(?:Asia\/(?:Dubai|Muscat)|Atlantic\/South_Georgia)$/,
  sst: /Singapore$/,
  art: /^America\/(?:Argentina\/|Buenos_Aires|Catamarca|Cordoba|Jujuy|Mendoza|Rosario)/,
}));

/** Whether `zone` goes by a shared abbreviation at an instant. */
export function goesBy(zone: Zone, abbreviation: string, at: Instant): boolean {
  return zone.periodAt(at).abbreviation.toLowerCase() === abbreviation || !!SHARED.get(abbreviation)?.test(zone.name);
}
