import { spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from './until.js';

const alive = new Set();
process.on('exit', () => alive.forEach((child) => child.kill('SIGKILL')));

export const temporaryFolder = (name) => mkdtempSync(join(tmpdir(), `morrow-${name}-`));

/** A child process that can be killed and started again. Its output gathers in one file. */
export class ServerProcess {
  #child;
  #exit = Promise.resolve(null);

  /** `answers` resolves truthy once the server is ready; `options` are those of `spawn`. */
  constructor({ name, command, args, options, logFile, answers }) {
    Object.assign(this, { name, command, args, options, logFile, answers });
  }

  get pid() {
    return this.#child?.pid;
  }

  get running() {
    return alive.has(this.#child);
  }

  get output() {
    return readFileSync(this.logFile, 'utf8');
  }

  async start() {
    if (this.running) throw new Error(`${this.name} is already running`);
    const log = openSync(this.logFile, 'a');
    const child = spawn(this.command, this.args, { ...this.options, stdio: ['ignore', log, log] });
    closeSync(log);
    const exited = new AbortController();
    this.#child = child;
    alive.add(child);
    this.#exit = new Promise((resolve) => child.once('exit', resolve).once('error', resolve)).then((code) => {
      alive.delete(child);
      exited.abort(new Error(`it exited with ${code}`));
      return code;
    });
    try {
      await until('it answers', this.answers, { timeoutMs: 180_000, everyMs: 200, signal: exited.signal });
    } catch (cause) {
      await this.kill();
      throw new Error(`${this.name} did not start: ${cause.message}\n${this.output.slice(-4000)}`, { cause });
    }
    return this;
  }

  /** Resolves with the exit code once the process has gone. */
  kill(signal = 'SIGKILL') {
    this.#child?.kill(signal);
    return this.#exit;
  }

  pause() {
    this.#child.kill('SIGSTOP');
  }

  resume() {
    this.#child.kill('SIGCONT');
  }
}
