const BODY_BYTES = 200;

/** The one job of every system: POST this body at `at`. The id tells the receiver all that it needs. */
export function jobOf(trial, n, dueAt) {
  const job = { id: `${trial}:${n}:${dueAt}`, at: new Date(dueAt).toISOString(), note: '' };
  job.note = 'The quick brown fox jumps over the lazy dog. '
    .repeat(4)
    .slice(0, BODY_BYTES - JSON.stringify(job).length);
  return job;
}
