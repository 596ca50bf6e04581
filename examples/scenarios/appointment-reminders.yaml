workflows: [../appointment-reminders.yaml]
start: 2027-06-01T00:00:00Z
end: 2027-07-01T00:00:00Z
timeline:
  - { at: 2027-06-01T00:00:00Z, subject: { id: p1, attributes: { phone: '+81355550100', timezone: Asia/Tokyo } } }
  - at: 2027-06-01T01:00:00Z
    event: { type: appointment.booked, subject: p1, data: { id: dentist, starts_at: '2027-06-10T15:00:00+09:00' } }
  - at: 2027-06-01T02:00:00Z
    event: { type: appointment.booked, subject: p1, data: { id: x-ray, starts_at: '2027-06-12T10:00:00+09:00' } }
  - at: 2027-06-03T02:00:00Z
    event: { type: appointment.rebooked, subject: p1, data: { id: dentist, starts_at: '2027-06-08T07:30:00+09:00' } }
  - { at: 2027-06-11T05:00:00Z, event: { type: appointment.cancelled, subject: p1, data: { id: x-ray } } }
  - at: 2027-06-20T00:00:00Z
    event: { type: appointment.booked, subject: p1, data: { id: urgent, starts_at: '2027-06-20T14:00:00+09:00' } }
expect:
  actions:
    - {
        at: '2027-06-07T07:30:00+09:00',
        request: { body: { to: '+81355550100', text: 'See you on Tuesday at 07:30.' } },
      }
    # 06:30 is too early, so this one goes out the evening before.
    - {
        at: '2027-06-07T20:59:00+09:00',
        request: { body: { to: '+81355550100', text: 'See you on Tuesday at 07:30.' } },
      }
    - {
        at: '2027-06-11T10:00:00+09:00',
        request: { body: { to: '+81355550100', text: 'See you on Saturday at 10:00.' } },
      }
    - {
        at: '2027-06-20T13:00:00+09:00',
        request: { body: { to: '+81355550100', text: 'See you on Sunday at 14:00.' } },
      }
  runs:
    - { status: cancelled, steps: { remind#0: cancelled replaced } }
    - { status: cancelled, steps: { remind#0: completed, remind#1: cancelled cancelled_by_event } }
    - { status: completed }
    - { status: completed, steps: { remind#0: skipped already_passed } }
