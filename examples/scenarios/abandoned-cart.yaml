workflows: [../abandoned-cart.yaml]
start: 2027-06-01T00:00:00Z
end: 2027-06-10T00:00:00Z
timeline:
  - { at: 2027-06-01T00:00:00Z, subject: { id: ana, attributes: { email: ana@example.com, timezone: Europe/Lisbon } } }
  - { at: 2027-06-01T00:00:00Z, subject: { id: ben, attributes: { email: ben@example.com } } }
  - { at: 2027-06-01T10:00:00Z, event: { type: cart.updated, subject: ana, data: { items: [tea] } } }
  - { at: 2027-06-01T10:20:00Z, event: { type: cart.updated, subject: ana, data: { items: [tea, cups] } } }
  - { at: 2027-06-01T12:00:00Z, event: { type: cart.updated, subject: ben, data: { items: [pen] } } }
  - { at: 2027-06-01T13:10:00Z, event: { type: order.completed, subject: ben } }
  - { at: 2027-06-03T12:00:00Z, event: { type: cart.updated, subject: ben, data: { items: [ink] } } }
  - { at: 2027-06-03T12:05:00Z, event: { type: cart.updated, subject: ben, data: { items: [] } } }
expect:
  actions:
    - { at: 2027-06-01T11:20:00Z, step: nudge, subject: ana, request: { text: 'In your cart: tea, cups' } }
    - { at: 2027-06-01T13:00:00Z, step: nudge, subject: ben }
    - { at: 2027-06-02T07:00:00Z, step: offer, subject: ana }
