workflows: [../onboarding.yaml]
start: 2027-03-01T00:00:00Z
end: 2027-05-01T00:00:00Z
timeline:
  - at: 2027-03-01T09:00:00Z
    subject: { id: e7, attributes: { name: Kim, manager: lead@example.com, firstDay: 2027-03-15 } }
  - { at: 2027-03-01T09:00:00Z, event: { type: employee.hired, subject: e7 } }
  # The first day moves to the Tuesday after Easter: Good Friday and Easter Monday do not count.
  - { at: 2027-03-05T09:00:00Z, event: { type: morrow.subject.updated, subject: e7, data: { firstDay: 2027-03-30 } } }
expect:
  actions:
    - { at: 2027-03-23T08:00:00Z, step: laptop }
    - { at: 2027-03-25T08:00:00Z, step: escalate }
    - { at: 2027-04-06T08:00:00Z, step: check-in, request: { to: lead@example.com } }
