workflows: [../weekday-report.yaml]
start: 2027-03-12T00:00:00Z
end: 2027-03-17T00:00:00Z
responses:
  figures: [{ body: { orders: 12 } }, 503, { body: { orders: 31 } }]
timeline:
  # Tuesday's tick is then more than two hours late, and is dropped.
  - { at: 2027-03-16T13:00:00Z, outage: 4 hours }
expect:
  actions:
    - { at: 2027-03-12T14:30:00Z, step: figures }
    - { at: 2027-03-12T14:30:00Z, step: mail, request: { subject: 'Sales, Friday 12 March', text: 12 orders } }
    # The clocks changed on Sunday.
    - { at: 2027-03-15T13:30:00Z, step: figures }
    - { at: 2027-03-15T13:35:00Z, step: figures }
    - { at: 2027-03-15T13:35:00Z, step: mail, request: { subject: 'Sales, Monday 15 March', text: 31 orders } }
