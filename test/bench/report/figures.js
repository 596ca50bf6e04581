import { describe, SYSTEMS } from '../systems/catalogue.js';

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export const formatted = (number) =>
  Number.isFinite(number) ? number.toLocaleString('en-US', { maximumFractionDigits: number < 100 ? 1 : 0 }) : '';

/** The systems that have a measurement, in the catalogue's order, each with its `run` and `values`. */
export function measured({ systems }, measurement) {
  const names = Object.keys(SYSTEMS).flatMap((name) => [name, `${name}@other`]);
  return names.flatMap((name) =>
    systems[name]?.[measurement] ? { ...describe(name), ...systems[name][measurement] } : [],
  );
}

export function spreadOf(values, field) {
  const figures = values.map((value) => value[field]);
  return { median: median(figures), least: Math.min(...figures), most: Math.max(...figures) };
}

/** The peer with the best median of a field. Of times the least is best, and of rates the most. */
export function bestPeer(results, measurement, field) {
  const sign = field.endsWith('Ms') ? 1 : -1;
  return measured(results, measurement)
    .filter(({ kind }) => kind === 'peer')
    .map((peer) => ({ ...peer, ...spreadOf(peer.values, field) }))
    .sort((a, b) => sign * (a.median - b.median))[0];
}

/** The three figures that are compared with the best peer's. */
export const HEADLINES = [
  { heading: 'Burst, calls a second', measurement: 'burst', field: 'callsPerSecond' },
  { heading: 'p99 lateness, ms', measurement: 'lateness', field: 'p99Ms' },
  { heading: 'Events accepted a second', measurement: 'burst', field: 'acceptedPerSecond' },
];
