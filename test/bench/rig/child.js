import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Runs a module that calls `serve`: `{ pid, call(name, ...args), stop() }`. */
export async function startChild(url, args = []) {
  const child = fork(fileURLToPath(url), args);
  const open = new Map();
  let [lastId, failure] = [0, undefined];
  const answerTo = (id) => new Promise((resolve, reject) => open.set(id, { resolve, reject }));
  const gone = new Promise((resolve) => child.once('exit', resolve)).then((code) => {
    failure = new Error(`${url.pathname} ${args[0] ?? ''} exited with ${code}`);
    for (const { reject } of open.values()) reject(failure);
  });
  child.on('message', ({ id, value, error }) => {
    if (error) open.get(id).reject(new Error(error));
    else open.get(id).resolve(value);
    open.delete(id);
  });
  await answerTo(0);
  return {
    pid: child.pid,
    async call(name, ...values) {
      if (failure) throw failure;
      child.send({ id: ++lastId, name, values });
      return answerTo(lastId);
    },
    stop: () => (child.kill('SIGKILL'), gone),
  };
}

/** The child's side. It ends with its parent. */
export function serve(functions) {
  process.on('disconnect', () => process.exit());
  process.on('message', async ({ id, name, values }) => {
    try {
      process.send({ id, value: await functions[name](...values) });
    } catch (error) {
      process.send({ id, error: error.stack });
    }
  });
  process.send({ id: 0 });
}
