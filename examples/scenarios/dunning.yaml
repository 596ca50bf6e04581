workflows: [../dunning.yaml]
start: 2027-06-01T00:00:00Z
end: 2027-08-01T00:00:00Z
timeline:
  - { at: 2027-06-01T00:00:00Z, subject: { id: acme, attributes: { email: billing@acme.example } } }
  - { at: 2027-06-04T15:00:00Z, event: { type: invoice.payment_failed, subject: acme, data: { invoice: 41 } } }
  - { at: 2027-06-06T15:00:00Z, event: { type: invoice.payment_failed, subject: acme, data: { invoice: 41 } } }
  - { at: 2027-06-08T08:00:00Z, event: { type: invoice.paid, subject: acme, data: { invoice: 41 } } }
  - { at: 2027-07-02T15:00:00Z, event: { type: invoice.payment_failed, subject: acme, data: { invoice: 42 } } }
expect:
  actions:
    - { at: 2027-06-07T10:00:00Z, request: { subject: 'Reminder 1 of 3: invoice 41' } }
    - { at: 2027-07-05T10:00:00Z, request: { subject: 'Reminder 1 of 3: invoice 42' } }
    - { at: 2027-07-07T10:00:00Z, request: { subject: 'Reminder 2 of 3: invoice 42' } }
    - { at: 2027-07-13T10:00:00Z, request: { subject: 'Reminder 3 of 3: invoice 42' } }
    - { at: 2027-07-16T10:00:00Z, step: suspend, request: { url: 'https://accounts.example/acme/suspend' } }
    - { at: 2027-07-16T10:00:00Z, step: mark, request: { suspendedAt: '2027-07-16T10:00:00Z' } }
