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

/** The three figures of the plot, which are also given as ratios to Graphile Worker's. */
export const HEADLINES = [
  { heading: 'Jobs a second', measurement: 'burst', field: 'jobsPerSecond' },
  { heading: 'CPU for a job, µs', measurement: 'burst', field: 'cpuUs' },
  { heading: 'p99 lateness, ms', measurement: 'lateness', field: 'p99Ms' },
];
