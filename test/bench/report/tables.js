import { describe } from '../systems/catalogue.js';
import { bestPeer, formatted, HEADLINES, measured, median, spreadOf } from './figures.js';

const SERVERS = ['postgres', 'kafka', 'redis'];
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
  const best = HEADLINES.map(({ measurement, field }) => bestPeer(results, measurement, field));
  const rows = new Map();
  HEADLINES.forEach(({ measurement, field }, column) => {
    const peer = best[column];
    for (const { kind, title, values, run } of peer ? measured(results, measurement) : []) {
      if (kind !== 'morrow') continue;
      if (!rows.has(title)) rows.set(title, ['', '', '']);
      const ratio = spreadOf(values, field).median / peer.median;
      rows.get(title)[column] = `${ratio.toFixed(2)}×${run === peer.run ? '' : ' (separate runs)'}`;
    }
  });
  const headings = HEADLINES.map(({ heading }, column) => `${heading} (${best[column]?.title ?? 'no peer'})`);
  return table(
    'Against the best peer',
    ['System', ...headings],
    [...rows].map((row) => row.flat()),
  );
}

function bursts(results) {
  const fields = ['callsPerSecond', 'recordedPerSecond', 'acceptedPerSecond', 'storedPerSecond'];
  return table(
    'Burst and intake, a second',
    ['System', 'Jobs', 'Calls', 'Recorded as done', 'Accepted', 'Stored as waits'],
    measured(results, 'burst').map(({ title, kind, values }) => [
      title,
      values[0].count,
      ...fields.map((field, column) => (kind === 'ceiling' && column ? '' : spread(values, field))),
    ]),
  );
}

const latenesses = (results) =>
  table(
    'Lateness at 500 a second, ms',
    ['System', 'p50', 'p99', 'Worst'],
    measured(results, 'lateness').map(({ title, values }) => [
      title,
      ...['p50Ms', 'p99Ms', 'maxMs'].map((field) => spread(values, field)),
    ]),
  );

const bestTrial = ({ trials, confirmations }) => [...trials, ...confirmations].findLast(({ held }) => held);

const verdict = ({ rate, seconds, held }) => `${formatted(rate)} ${held ? 'held' : 'not held'} for ${seconds} s`;

const sustained = (results) =>
  table(
    'Sustained, jobs a second',
    ['System', 'Highest held in a trial', 'Lowest not held', 'Confirmation', 'p99 lateness, ms'],
    measured(results, 'sustained').map(({ title, values: [found] }) => [
      title,
      found.trials.findLast((trial) => trial.held)?.rate ?? 'none',
      found.trials.findLast((trial) => !trial.held)?.rate,
      found.confirmations.map(verdict).join('; ') || 'none',
      bestTrial(found)?.p99Ms,
    ]),
  );

function costs(results) {
  /** Each of `rounds` is the costs of the phases that a job went through. */
  function row(title, load, rounds) {
    const of = (read) => median(rounds.map((phases) => sum(phases.map(read))));
    const own = ({ cpuUs }) => sum(Object.entries(cpuUs).map(([name, us]) => (SERVERS.includes(name) ? 0 : us)));
    return [
      title,
      load,
      of(own),
      ...SERVERS.map((name) => of(({ cpuUs }) => cpuUs[name])),
      of(({ walBytes }) => walBytes),
    ];
  }
  const rows = [
    ...measured(results, 'burst').flatMap(({ title, values }) => [
      row(
        title,
        'Burst: storing',
        values.map(({ cost }) => [cost.load]),
      ),
      row(
        title,
        'Burst: firing',
        values.map(({ cost }) => [cost.fire]),
      ),
    ]),
    ...measured(results, 'lateness').map(({ title, values }) =>
      row(
        title,
        '500 a second: firing',
        values.map(({ cost }) => [cost.fire]),
      ),
    ),
    ...measured(results, 'sustained').flatMap(({ title, values }) =>
      bestTrial(values[0]) ? [row(title, 'Sustained: both', [[bestTrial(values[0]).cost]])] : [],
    ),
  ];
  const headings = ['System', 'Load', 'Own CPU, µs', 'Postgres, µs', 'Kafka, µs', 'Redis, µs', 'WAL, bytes'];
  return table('The cost of one action', headings, rows);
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
    ['System', 'Calls', 'Early', 'Lost', 'Repeated'],
    Object.entries(systems).map(([name, measurements]) => {
      const counts = Object.entries(measurements).flatMap(([key, { values }]) =>
        key.startsWith('faults') ? values : [],
      );
      return [
        describe(name).title,
        ...['calls', 'early', 'lost', 'repeated'].map((of) => sum(counts.map((one) => one[of]))),
      ];
    }),
  );

/** Markdown. A figure is the median of the rounds, with the least and the most in brackets. */
export function tables(results) {
  const parts = [ratios, bursts, latenesses, sustained, scales, floods, idles, costs, faults];
  return [`Measured on ${results.machine}.\n`, ...parts.flatMap((part) => part(results))].join('\n');
}
