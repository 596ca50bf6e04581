name: weekday-report
description: Mail the sales figures at 09:30 New York time on weekdays.
timezone: America/New_York
trigger:
  schedule: { every: weekday, at: '09:30', grace: 2 hours }
steps:
  - id: figures
    http: { url: 'https://shop.example/reports/daily', method: GET }
    retry: { attempts: 3, backoff: 5 minutes, jitter: false }
  - id: mail
    email:
      to: sales@example.com
      subject: "Sales, {{ run.startedAt | date: '%A %-d %B' }}"
      text: '{{ steps.figures.output.body.orders }} orders'
