# What is fixed about each service: the path prefixes that it serves and the topics that it consumes.
ingest:
  paths:
    [
      /v1/events,
      /v1/workflows,
      /v1/workspace,
      /v1/workspaces,
      /v1/keys,
      /v1/secrets,
      /v1/sources,
      /v1/me,
      /v1/audit,
      /hooks,
    ]
  topics: [events]
resolver:
  paths: [/v1/time, /v1/subjects, /v1/simulations, /v1/waits, /v1/pauses, /v1/later, /v1/schedules, /v1/queues]
  topics: [triggers, due, results, commands]
timer:
  paths: []
  topics: [timers]
executor:
  paths: []
  topics: [actions]
log:
  paths: [/v1/runs, /v1/actions, /v1/dead-letters, /v1/stats, /v1/event-log, /v1/backtests, /]
  topics: [dead-letters]
