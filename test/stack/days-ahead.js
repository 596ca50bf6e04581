import { sql } from './postgres.js';

const HOOK = new URL('days-ahead.hook.js', import.meta.url).href;

/**
 * Sets the clock of a stopped stack's database so many days ahead of the real one. Morrow goes by that clock alone,
 * so everything stored is that much older, ids included, and no row has been touched.
 */
export async function setDaysAhead(stack, days) {
  const url = stack.env.DATABASE_URL;
  if (!url) {
    for (const { options } of stack.processes) {
      Object.assign(options.env, { NODE_OPTIONS: `--import=${HOOK}`, DAYS_AHEAD: String(days) });
    }
    return;
  }
  await sql(
    url,
    `create or replace function public.clock_timestamp() returns timestamptz
       return pg_catalog.clock_timestamp() + interval '${days * 24} hours';
     alter database ${new URL(url).pathname.slice(1)} set search_path = public, pg_catalog`,
  );
}
