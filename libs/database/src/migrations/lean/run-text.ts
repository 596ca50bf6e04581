// Writes a run's state as format 2 stores it.
type Pack = (value: never, base: number) => unknown;

const instant: Pack = (at: number, base) => at - base;

function record(names: string, packs: Record<string, Pack> = {}): Pack {
  const members = names.split(/\s+/).map((name, at) => ({ name, bit: 1 << at }));
  return (value: Record<string, never>, base) => {
    const present = members.filter(({ name }) => value[name] !== undefined);
    return [
      present.reduce((bits, { bit }) => bits | bit, 0),
      ...present.map(({ name }) => (packs[name] ? packs[name](value[name] as never, base) : value[name])),
    ];
  };
}

const each = (names: string, pack: Pack): Record<string, Pack> =>
  Object.fromEntries(names.split(' ').map((name) => [name, pack]));

const armed = record('generation dueAt listens', { dueAt: instant });
const SLOTS = 'wait attempt expiry items turn heard intake';

const wait = record('kind dueAt explanation read latenessMs timing queue', {
  dueAt: instant,
  read: record('at now reference for', each('at now reference', instant)),
});

const step = record(
  `status notes readyAt wait parked alarms startedAt endedAt action attempts sentAt stamp passedAt halt delay lock follows
   listener unsettled expiries loop expired`,
  {
    ...each('readyAt startedAt endedAt sentAt passedAt', instant),
    ...each('wait delay', wait),
    alarms: record(SLOTS, each(SLOTS, armed)),
    listener: ({ topic, key }: { topic: string; key: string }) => ({ matchKeys: [topic], key }),
    stamp: record('batch index'),
  },
);

const steps: Pack = (states: Record<string, never>, base) =>
  Object.entries(states).map(([ordinal, state]) => [Number(ordinal), step(state, base)]);

const run = record(
  `workflow version order generation root openFrames busy notes subject listens cancelOn overlap call deadline depth test
   items itemActions shelved spilled keptLocks errors cancelled ended closed`,
  { root: record('steps open item through', { steps }), deadline: armed },
);

export const textOf = (state: Record<string, unknown>, startedAt: number): string =>
  JSON.stringify([state.spilled ? 1 : 0, state.zoneRules ?? '', startedAt, run(state as never, startedAt)]) +
  ((state.kept as string | undefined) ?? '');
