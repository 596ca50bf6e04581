/** `share` is the part of each load that a slower system is given. */
export const SYSTEMS = {
  'morrow-kafka': { kind: 'morrow', title: 'Morrow on Kafka', postgres: true, kafka: true },
  'morrow-five': { kind: 'morrow', title: 'Morrow on Kafka, five processes', postgres: true, kafka: true, apart: true },
  'morrow-ten': {
    kind: 'morrow',
    title: 'Morrow on Kafka, two of each process',
    postgres: true,
    kafka: true,
    apart: true,
    replicas: 2,
  },
  'morrow-postgres': { kind: 'morrow', title: 'Morrow on Postgres only', postgres: true },
  'morrow-embedded': { kind: 'morrow', title: 'Morrow embedded', share: 1 / 3 },
  'graphile-worker': { kind: 'peer', title: 'Graphile Worker', postgres: true },
  'pg-boss': { kind: 'peer', title: 'pg-boss', postgres: true },
  bullmq: { kind: 'peer', title: 'BullMQ', postgres: true, redis: true },
  dbos: { kind: 'peer', title: 'DBOS', postgres: true, share: 1 / 10 },
};

/** `NAME@other` is that system from the build that `--against` names. */
export function describe(name) {
  const [base, build] = name.split('@');
  return { share: 1, ...SYSTEMS[base], name, build, title: SYSTEMS[base].title + (build ? ' (other build)' : '') };
}
