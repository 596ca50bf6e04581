import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { dirname } from 'node:path';

/** `{ machine, systems: { [system]: { [measurement]: { run, values } } } }`. `run` is when the command began. */
export const readResults = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { systems: {} });

function machine() {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${cpus().length} cores (${cpus()[0].model}), ${memory}, Node ${process.versions.node}`;
}

/** The figures of one command. Each replaces what an earlier command found for that system and measurement. */
export class Results {
  machine = machine();
  systems = {};
  #run = new Date().toISOString();

  /** With no file, nothing is saved. */
  constructor(file) {
    this.file = file;
  }

  /** Saves at once, so that a command which is cut short leaves what it had. */
  add(system, measurement, value) {
    const entry = ((this.systems[system] ??= {})[measurement] ??= { run: this.#run, values: [] });
    entry.values.push(value);
    if (!this.file) return;
    const { systems } = readResults(this.file);
    systems[system] = { ...systems[system], [measurement]: entry };
    mkdirSync(dirname(this.file), { recursive: true });
    writeFileSync(this.file, JSON.stringify({ machine: this.machine, systems }, undefined, 1));
  }
}
