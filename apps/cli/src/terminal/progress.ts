import { SingleBar } from 'cli-progress';

/** Shows a bar on standard error while the work lasts, if that is a terminal. */
export async function withProgress<T>(
  label: string,
  total: number,
  work: (report: (done: number) => void) => Promise<T>,
): Promise<T> {
  const format = `${label} [{bar}] {percentage}%  {value}/{total}  {duration_formatted}`;
  // Line wrapping is left on, so that Ctrl-C leaves the terminal as it was.
  const bar = new SingleBar({ format, barsize: 24, clearOnComplete: true, linewrap: true });
  bar.start(total, 0);
  try {
    return await work((done) => bar.update(done));
  } finally {
    bar.stop();
  }
}
