workflows: [../review-request.yaml]
start: 2027-03-08T00:00:00Z
end: 2027-04-01T00:00:00Z
timeline:
  - { at: 2027-03-08T00:00:00Z, subject: { id: ana, attributes: { email: ana@example.com } } }
  # 20:30 in Chicago, so the request waits for the next morning. The clocks change in between.
  - { at: 2027-03-09T02:30:00Z, event: { type: order.completed, subject: ana, data: { order_id: A1, total: 45 } } }
  - { at: 2027-03-09T16:00:00Z, event: { type: order.completed, subject: ana, data: { order_id: A2, total: 80 } } }
  - { at: 2027-03-10T16:00:00Z, event: { type: order.completed, subject: ana, data: { order_id: A3, total: 5 } } }
  - { at: 2027-03-11T16:00:00Z, event: { type: order.refunded, data: { order_id: A2 } } }
expect:
  actions:
    - { at: 2027-03-09T02:30:00Z, step: receipt, request: { body: { order: A1 } } }
    - { at: 2027-03-09T16:00:00Z, step: receipt, request: { body: { order: A2 } } }
    - { at: 2027-03-16T14:00:00Z, step: ask, request: { to: ana@example.com, text: Tell us about order A1. } }
  runs:
    - { status: completed }
    - { status: cancelled, steps: { ask: cancelled cancelled_by_event } }
