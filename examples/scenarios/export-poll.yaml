workflows: [../export-poll.yaml]
start: 2027-06-07T00:00:00Z
end: 2027-06-14T00:00:00Z
responses:
  poll: [404, { body: { state: running } }, { body: { state: ready } }]
timeline:
  - { at: 2027-06-07T09:00:00Z, event: { type: export.requested, data: { id: 7 } } }
  - { at: 2027-06-07T09:02:00Z, event: { type: export.approved, data: { id: 7 } } } # before it was asked for
  - { at: 2027-06-07T11:00:00Z, event: { type: export.declined, data: { id: 7 } } }
expect:
  actions:
    - { at: 2027-06-07T09:00:00Z, step: poll }
    - { at: 2027-06-07T09:00:30Z, step: poll }
    - { at: 2027-06-07T09:05:00Z, step: poll }
    - { at: 2027-06-07T09:05:00Z, step: ask }
    - { at: 2027-06-07T11:00:00Z, step: tell, request: export.declined }
