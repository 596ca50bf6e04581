name: onboarding
description: Tasks before and after a new employee's first day, on German business days.
timezone: Europe/Berlin
trigger: { event: employee.hired }
cancelOn:
  - { event: offer.withdrawn, match: subject }
steps:
  # Both blocks read subject.firstDay, so they move when the first day does.
  - id: before
    later: { until: '{{ subject.firstDay }}', offset: -3 business days, at: '09:00', calendar: { country: DE } }
    steps:
      - id: laptop
        http: { url: 'https://it.example/tickets', body: { task: Prepare a laptop, for: '{{ subject.id }}' } }
      - id: ready
        waitFor:
          event: laptop.ready
          match: subject
          timeout: { for: 2 business days, calendar: { country: DE } }
      - id: escalate
        if: steps.ready.output.timedOut
        email: { to: it-lead@example.com, subject: 'No laptop yet for {{ subject.name }}', text: They start soon. }
  - id: after
    later: { until: '{{ subject.firstDay }}', offset: 5 business days, at: '10:00', calendar: { country: DE } }
    steps:
      - id: check-in
        email:
          { to: '{{ subject.manager }}', subject: 'How was the first week of {{ subject.name }}?', text: Ask them. }
