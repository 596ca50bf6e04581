const ATTRIBUTES = ['type', 'source', 'subject', 'time', 'data'];

/** One letter added, dropped, changed, or swapped with its neighbour. */
function isSlip(given: string, meant: string): boolean {
  let at = 0;
  while (at < given.length && given[at] === meant[at]) at += 1;
  const restsMatch = (skipGiven: number, skipMeant: number): boolean =>
    given.slice(at + skipGiven) === meant.slice(at + skipMeant);
  const swapped = given[at] === meant[at + 1] && given[at + 1] === meant[at];
  return restsMatch(1, 0) || restsMatch(0, 1) || restsMatch(1, 1) || (swapped && restsMatch(2, 2));
}

/** The attribute that the event lacks and that `name` looks like. */
export function intendedAttribute(name: string, event: object): string | undefined {
  const lower = name.toLowerCase();
  if (lower === 'id') return 'id';
  return ATTRIBUTES.find((attribute) => !(attribute in event) && isSlip(lower, attribute));
}

export const isExtensionName = (name: string): boolean => /^[a-z\d]{1,64}$/.test(name);
