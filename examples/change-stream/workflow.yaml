name: row-reminder
description: Remind a day before an appointment. Changing its row moves the reminder, and deleting the row cancels it.
trigger:
  event: morrow.subject.updated
  if: event.source == 'appointments' && (!has(subject.reminded_of) || subject.reminded_of != subject.starts_at)
overlap: { policy: skip, key: '{{ subject.id }}' }
steps:
  - id: remind
    delay: { until: '{{ subject.starts_at }}', offset: -1 day }
    notAfter: '{{ subject.starts_at }}'
    http:
      url: '{{ vars.app }}/reminders'
      body: { to: '{{ subject.phone }}', at: '{{ subject.starts_at }}' }
  - { id: note, set: { reminded_of: '{{ subject.starts_at }}' } } # so that another change does not remind again
