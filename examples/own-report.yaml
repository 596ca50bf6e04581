name: own-report
description: A weekly report for each customer, on the day and in the zone that they choose.
trigger: { event: report.subscribed }
overlap: { policy: replace, key: '{{ subject.id }}' }
cancelOn:
  - { event: report.unsubscribed, match: subject }
steps:
  - id: weekly
    repeat:
      schedule: { every: week, on: '{{ subject.reportDay }}', at: '08:00', timezone: '{{ subject.timezone }}' }
    steps:
      - id: send
        onError: continue # one failure does not end the subscription
        http: { url: 'https://reports.example/{{ subject.id }}' }
