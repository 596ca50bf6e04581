// Linux's own accounts of processes.
import { readdirSync, readFileSync } from 'node:fs';

const TICKS_A_SECOND = 100;

function statOf(pid) {
  try {
    const text = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
    return { parent: Number(fields[1]), ticks: fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) };
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(error.code)) return { ticks: 0 };
    throw error;
  }
}

/** By name, the CPU seconds so far of each process with its children, ended ones included. */
export function cpuSeconds(pids) {
  const all = readdirSync('/proc').flatMap((pid) => (/^\d+$/.test(pid) ? [{ pid: Number(pid), ...statOf(pid) }] : []));
  return mapValues(pids, (pid) => {
    const family = all.filter((one) => one.pid === pid || one.parent === pid);
    return family.reduce((sum, { ticks }) => sum + ticks, 0) / TICKS_A_SECOND;
  });
}

/** By name. `field` is VmRSS for the present size, or VmHWM for the largest since the process began. */
export const residentMb = (pids, field) =>
  mapValues(pids, (pid) => {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    return Math.round(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1] / 1024);
  });

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** The costs of the phases that a job went through, added up. */
export function totalOf(...costs) {
  const total = { cpuUs: 0, ownUs: 0, postgresUs: 0, otherUs: 0, walBytes: 0 };
  for (const { cpuUs, walBytes } of costs) {
    total.walBytes += walBytes ?? NaN;
    for (const [name, us] of Object.entries(cpuUs)) {
      total.cpuUs += us;
      total[name === 'postgres' ? 'postgresUs' : name === 'kafka' || name === 'redis' ? 'otherUs' : 'ownUs'] += us;
    }
  }
  return total;
}
