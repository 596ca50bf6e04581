import { describe } from '../systems/catalogue.js';
import { formatted, HEADLINES, measured, spreadOf } from './figures.js';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const listed = (object, format = formatted) =>
  Object.entries(object)
    .map(([name, value]) => `${name} ${format(value)}`)
    .join(', ');

function table(title, headings, rows) {
  if (!rows.length) return [];
  const line = (cells) => `| ${cells.map((cell) => (typeof cell === 'string' ? cell : formatted(cell))).join(' | ')} |`;
  return [`### ${title}\n`, line(headings), line(headings.map(() => '---')), ...rows.map(line), ''];
}

function spread(values, field) {
  const { median, least, most } = spreadOf(values, field);
  return formatted(median) + (values.length > 1 ? ` (${formatted(least)}–${formatted(most)})` : '');
}

function ratios(results) {
  const rows = new Map();
  HEADLINES.forEach(({ measurement, field }, column) => {
    const systems = measured(results, measurement);
    const peer = systems.find(({ name }) => name === 'graphile-worker');
    for (const { kind, title, values, run } of peer ? systems : []) {
      if (kind !== 'morrow') continue;
      if (!rows.has(title)) rows.set(title, ['', '', '']);
      const ratio = spreadOf(values, field).median / spreadOf(peer.values, field).median;
      rows.get(title)[column] = `${ratio.toFixed(2)}×${run === peer.run ? '' : ' (separate runs)'}`;
    }
  });
  const headings = ['System', ...HEADLINES.map(({ heading }) => heading.split(',')[0])];
  return table(
    'Against Graphile Worker',
    headings,
    [...rows].map((row) => row.flat()),
  );
}

const bursts = (results) =>
  table(
    'A burst, a second',
    ['System', 'Whole jobs', 'Accepted', 'Stored as waits', 'Calls'],
    measured(results, 'burst').map(({ title, values }) => [
      title,
      ...['jobs', 'accepted', 'stored', 'calls'].map((field) => spread(values, `${field}PerSecond`)),
    ]),
  );

const latenesses = (results) =>
  table(
    'Lateness at 500 a second, ms',
    ['System', 'p50', 'p99', 'Worst'],
    measured(results, 'lateness').map(({ title, values }) => [
      title,
      ...['p50Ms', 'p99Ms', 'maxMs'].map((field) => spread(values, field)),
    ]),
  );

/** A short trial does not stand in for a confirmation that failed. */
const bestTrial = ({ trials, confirmations }) =>
  (confirmations.length ? confirmations : trials).findLast(({ held }) => held);

const verdict = ({ rate, seconds, held }) => `${formatted(rate)} ${held ? 'held' : 'not held'} for ${seconds} s`;

const sustained = (results) =>
  table(
    'Sustained, jobs a second',
    ['System', 'Highest held in a trial', 'Lowest not held', 'Confirmation', 'p50 lateness, ms', 'p99'],
    measured(results, 'sustained').map(({ title, values: [found] }) => [
      title,
      found.trials.findLast((trial) => trial.held)?.rate ?? 'none',
      found.trials.findLast((trial) => !trial.held)?.rate,
      found.confirmations.map(verdict).join('; ') || 'none',
      bestTrial(found)?.p50Ms,
      bestTrial(found)?.p99Ms,
    ]),
  );

function costs(results) {
  const loads = { burst: 'Burst', lateness: '500 a second', sustained: 'Sustained' };
  const rows = Object.entries(loads).flatMap(([measurement, load]) =>
    measured(results, measurement).map(({ title, values }) => {
      const rounds = measurement === 'sustained' ? [bestTrial(values[0]) ?? {}] : values;
      const fields = ['cpuUs', 'ownUs', 'postgresUs', 'otherUs', 'walBytes'];
      return [title, load, ...fields.map((field) => spreadOf(rounds, field).median || '')];
    }),
  );
  const headings = ['System', 'Load', 'CPU, µs', 'Its own', 'Postgres', 'Kafka or Redis', 'WAL, bytes'];
  return table('The cost of a whole job', headings, rows);
}

function scales(results) {
  const lines = {
    'Burst, calls a second': (stage) => spread(stage.burst, 'callsPerSecond'),
    'p50 lateness, ms': (stage) => spread(stage.lateness, 'p50Ms'),
    'p99 lateness, ms': (stage) => spread(stage.lateness, 'p99Ms'),
    'Peak memory, MB': (stage) => listed(stage.peakMb),
    'Firing again after kill -9, ms': (stage) => stage.restartMs,
    'List waits, ms': (stage) => stage.listMs,
    'List by workflow, ms': (stage) => stage.listByWorkflowMs,
    'List by subject, ms': (stage) => stage.listBySubjectMs,
    'Cancel one, ms': (stage) => stage.cancelMs,
    'One `cancelOn` event, ms': (stage) => stage.cancelOnMs,
    'Bytes for each waiting run': (stage) => stage.bytesPerRun,
    'Loaded a second': (stage) => stage.loadedPerSecond,
  };
  return measured(results, 'scale').flatMap(({ title, values }) =>
    table(
      `With waits pending: ${title}`,
      ['Pending', ...values.map(({ pending }) => pending)],
      Object.entries(lines).map(([name, read]) => [name, ...values.map(read)]),
    ),
  );
}

const floods = (results) =>
  table(
    'A flood at one instant',
    ['System', 'Jobs', 'Calls a second', 'Furthest from its turn, places', 'Memory in each quarter, MB'],
    measured(results, 'flood').map(({ title, values: [flood] }) => [
      title + (flood.inTime ? '' : ' (still loading when due)'),
      flood.count,
      flood.callsPerSecond,
      flood.mostDisplaced,
      listed(flood.residentMb, (quarters) => quarters.join('/')),
    ]),
  );

const idles = (results) =>
  table(
    'Idle',
    ['System', 'Percent of a core', 'Memory, MB'],
    measured(results, 'idle').map(({ title, values: [idle] }) => [
      title,
      listed(idle.cpuPercent),
      listed(idle.residentMb),
    ]),
  );

const faults = ({ systems }) =>
  table(
    'Faults, warm-ups included',
    ['System', 'Calls', 'Early', 'Lost', 'Repeated', 'Wrong'],
    Object.entries(systems).map(([name, measurements]) => {
      const counts = Object.entries(measurements).flatMap(([key, { values }]) =>
        key.startsWith('faults') ? values : [],
      );
      return [
        describe(name).title,
        ...['calls', 'early', 'lost', 'repeated', 'wrong'].map((of) => sum(counts.map((one) => one[of]))),
      ];
    }),
  );

/** Markdown. A figure is the median of the rounds, with the least and the most in brackets. */
export function tables(results) {
  const parts = [ratios, bursts, latenesses, sustained, scales, floods, idles, costs, faults];
  return [`Measured on ${results.machine}.\n`, ...parts.flatMap((part) => part(results))].join('\n');
}
