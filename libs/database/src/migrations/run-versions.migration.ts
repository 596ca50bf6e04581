import { sqlMigration } from './sql.migration.js';

export const runVersionsMigration = sqlMigration(
  'RunVersions',
  12,
  String.raw`
  -- Unfinished runs by their version, which follows the workflow's name in the state.
  insert into log.counts (span_ms, at, workspace, workflow, metric, count)
    select 0, 0, workspace, workflow, 'on ' || version, count(*)
    from (select workspace, workflow, substring(left(state, 300) from '^\[\d,"[^"]*",[^,]+,\[\d+,"[^"]*",(\d+)') as version
          from resolver.runs where status in ('waiting', 'running')) runs
    where version <> '0' group by 3, 4, 5;
  `,
);
