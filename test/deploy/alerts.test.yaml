# For `promtool test rules`. Each trouble begins after twenty quiet minutes.
rule_files: [../../deploy/helm/morrow/files/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="morrow", instance="log"}', values: 1x60 }
      - { series: 'morrow_consumer_lag{job="morrow", instance="log", topic="dead-letters"}', values: 0x20 stale }
      - { series: 'morrow_consumer_lag{topic="due"}', values: 10x20 5000x40 }
      - { series: morrow_oldest_overdue_wait_seconds, values: 0x20 0+60x40 }
      - { series: morrow_oldest_pause_seconds, values: 13200+60x60 }
      - { series: morrow_outbox_age_seconds, values: 0x20 0+60x40 }
      - { series: 'morrow_records_near_expiry{topic="due"}', values: 0x20 7x40 }
      - { series: 'morrow_records_lost_total{topic="due"}', values: 0x20 7x40 }
      - { series: morrow_timer_wheel_timers, values: 0x20 stale }
      - { series: morrow_attempt_lateness_seconds_count, values: 0+100x60 }
      - { series: 'morrow_attempt_lateness_seconds_bucket{le="1"}', values: 0+100x20 2000x40 }
      - { series: 'morrow_attempt_lateness_seconds_bucket{le="60"}', values: 0+100x60 }
      - { series: 'morrow_attempt_lateness_seconds_bucket{le="+Inf"}', values: 0+100x60 }
      - { series: 'morrow_attempts_total{outcome="2xx"}', values: 0+50x60 }
      - { series: 'morrow_attempts_total{outcome="withdrawn"}', values: 0+50x60 }
      - { series: 'morrow_attempts_total{outcome="paused"}', values: 0+500x60 }
      - { series: 'morrow_attempts_total{outcome="5xx"}', values: 0x20 0+50x40 }
    promql_expr_test:
      - { eval_time: 20m, expr: ALERTS, exp_samples: [] }
      - eval_time: 50m
        expr: count by (alertname, service, topic, instance) (ALERTS{alertstate="firing"})
        exp_samples:
          - { value: 1, labels: '{alertname="MorrowWaitsOverdue"}' }
          - { value: 1, labels: '{alertname="MorrowServiceMissing", service="timer"}' }
          - { value: 1, labels: '{alertname="MorrowServiceMissing", service="log", topic="dead-letters"}' }
          - { value: 1, labels: '{alertname="MorrowProcessCutOff", instance="log"}' }
          - { value: 1, labels: '{alertname="MorrowPauseForgotten"}' }
          - { value: 1, labels: '{alertname="MorrowOutboxStuck"}' }
          - { value: 1, labels: '{alertname="MorrowConsumerBehind", topic="due"}' }
          - { value: 1, labels: '{alertname="MorrowRecordsNearExpiry", topic="due"}' }
          - { value: 1, labels: '{alertname="MorrowRecordsLost", topic="due"}' }
          - { value: 1, labels: '{alertname="MorrowAttemptsLate"}' }
          - { value: 1, labels: '{alertname="MorrowAttemptsFailing"}' }
