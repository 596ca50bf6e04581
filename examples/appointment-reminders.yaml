name: appointment-reminders
description: Remind a patient 24 hours and 1 hour before each appointment, never at night in their own zone.
trigger:
  any: [{ event: appointment.booked }, { event: appointment.rebooked }]
# One run for each appointment, so a patient can have several. Rebooking replaces its run.
overlap: { policy: replace, key: '{{ event.data.id }}' }
cancelOn:
  - { event: appointment.cancelled, match: data.id }
steps:
  - id: reminders
    loop: [24 hours, 1 hour]
    steps:
      - id: remind
        delay:
          until: '{{ event.data.starts_at }}'
          offset: '-{{ item }}'
          timezone: "{{ subject.timezone | default: 'UTC' }}"
          window: { from: '07:00', to: '21:00', move: earlier }
          ifPast: skip # booked at short notice
        notAfter: '{{ event.data.starts_at }}'
        http:
          url: https://sms.example/messages
          body:
            to: '{{ subject.phone }}'
            text: >-
              {% assign zone = subject.timezone | default: 'UTC' -%}
              See you on {{ event.data.starts_at | date: '%A at %H:%M', zone }}.
