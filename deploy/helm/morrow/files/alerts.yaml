groups:
  - name: morrow
    rules:
      - alert: MorrowWaitsOverdue
        expr: max by (namespace) (morrow_oldest_overdue_wait_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A wait is {{ $value | humanizeDuration }} overdue.
          description: The timer or the resolver is behind, or the wait must first see a backlog. Look at consumer lag.
      - alert: MorrowPauseForgotten
        expr: max by (namespace) (morrow_oldest_pause_seconds) > 4 * 3600
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: A pause has held its actions for {{ $value | humanizeDuration }}.
          description: morrow pauses lists them. End it, give it an end with until, or raise the rate of its release.
      - alert: MorrowServiceMissing
        expr: |
          label_replace(absent(morrow_oldest_overdue_wait_seconds), "service", "resolver", "", "")
          or label_replace(absent(morrow_timer_wheel_timers), "service", "timer", "", "")
          or label_replace(absent(morrow_attempt_lateness_seconds_count), "service", "executor", "", "")
          or label_replace(absent(morrow_consumer_lag{topic="dead-letters"}), "service", "log", "", "")
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.service }} reports.
          description: None runs, or none reaches Postgres and Kafka. Accepted work is kept, and goes on once one does.
      - alert: MorrowProcessCutOff
        expr: up{job="morrow"} unless on (job, instance) morrow_consumer_lag
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} is down, or cannot reach Postgres or Kafka.'
          description: Its /health/ready says which.
      - alert: MorrowOutboxStuck
        expr: max by (namespace) (morrow_outbox_age_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A committed message has waited {{ $value | humanizeDuration }} to be published.
          description: Kafka is refusing writes. Look at its in-sync replicas, disks and ACLs.
      - alert: MorrowConsumerBehind
        expr: max by (namespace, topic) (morrow_consumer_lag) > 1000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The topic {{ $labels.topic }} is {{ $value }} records behind.
          description: Add replicas of its service, up to the number of partitions, or give Postgres more room.
      - alert: MorrowRecordsNearExpiry
        expr: max by (namespace, topic) (morrow_records_near_expiry) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Kafka will remove {{ $value }} unread records of the topic {{ $labels.topic }}.
          description: They have had half of their time. Start the service that reads them, or raise retention.ms.
      - alert: MorrowRecordsLost
        expr: max by (namespace, topic) (morrow_records_lost_total) > 0
        labels: { severity: critical }
        annotations:
          summary: Kafka removed {{ $value }} unread records of the topic {{ $labels.topic }}.
          description: Send the events of that time again. This ends when the process that found the loss restarts.
      - alert: MorrowAttemptsLate
        expr: histogram_quantile(0.99, sum by (namespace, le) (rate(morrow_attempt_lateness_seconds_bucket[5m]))) > 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: One attempt in a hundred begins {{ $value | humanizeDuration }} late or more.
          description: Waits for a throttle or a slow endpoint count too.
      - alert: MorrowAttemptsFailing
        expr: |
          sum by (namespace) (rate(morrow_attempts_total{outcome!~"2xx|done|withdrawn|not_live|expired|paused"}[5m]))
          / sum by (namespace) (rate(morrow_attempts_total{outcome!="paused"}[5m])) > 0.25
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of attempts fail.'
          description: The console lists the failed actions with their answers.
