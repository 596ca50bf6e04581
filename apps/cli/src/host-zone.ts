/** The zone of whoever runs the command. Ask before `useUtc`. */
export const hostZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;

/** chrono and Liquid read the process's zone, and no result may depend on the host's. */
export function useUtc(): void {
  process.env.TZ = 'UTC';
}
