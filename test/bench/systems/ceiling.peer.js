/** The same calls from memory: what the client, the receiver and the machine allow. */
export function work(_config, post) {
  const byInstant = new Map();
  function fire(at) {
    // A timer may ring a millisecond before the clock shows its instant.
    const leftMs = Date.parse(at) - Date.now();
    if (leftMs > 0) return void setTimeout(fire, leftMs, at);
    const jobs = byInstant.get(at).reverse();
    byInstant.delete(at);
    const drain = async () => {
      while (jobs.length) await post(jobs.pop());
    };
    for (let caller = 0; caller < 64; caller++) void drain();
  }
  return {
    add(jobs) {
      for (const job of jobs) {
        if (byInstant.get(job.at)?.push(job)) continue;
        byInstant.set(job.at, [job]);
        setTimeout(fire, 0, job.at);
      }
    },
  };
}
