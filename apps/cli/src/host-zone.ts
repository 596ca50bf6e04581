/** chrono and Liquid read the process's zone, and no result may depend on the host's. */
export function useUtc(): void {
  process.env.TZ = 'UTC';
}
