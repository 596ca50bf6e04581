name: weekly-digest
description: Every reader gets the digest on Monday at 08:00 in their own zone.
trigger:
  # Early enough to be before Monday morning everywhere.
  schedule: { every: week, on: sun, at: '06:00', timezone: UTC, missed: latest }
forEach: has(subject.digest) && subject.digest
steps:
  - id: send
    if: subject.digest # checked again when the wait ends
    delay: { until: Monday 8am, timezone: "{{ subject.timezone | default: 'UTC' }}" }
    email: { to: '{{ subject.email }}', subject: Your week, text: Here is what happened. }
    throttle: { key: mail, limit: 50, per: 1 second }
