workflows: [../weekly-digest.yaml]
start: 2027-06-01T00:00:00Z
end: 2027-06-09T00:00:00Z
timeline:
  - at: 2027-06-01T00:00:00Z
    subject: { id: aroha, attributes: { email: aroha@example.com, digest: true, timezone: Pacific/Auckland } }
  - at: 2027-06-01T00:00:00Z
    subject: { id: kai, attributes: { email: kai@example.com, digest: true, timezone: Pacific/Honolulu } }
  - { at: 2027-06-01T00:00:00Z, subject: { id: lee, attributes: { email: lee@example.com, digest: true } } }
  - { at: 2027-06-01T00:00:00Z, subject: { id: max, attributes: { email: max@example.com } } }
  - { at: 2027-06-06T12:00:00Z, event: { type: morrow.subject.updated, subject: lee, data: { digest: false } } }
expect:
  actions:
    - { at: '2027-06-07T08:00:00+12:00', subject: aroha }
    - { at: '2027-06-07T08:00:00-10:00', subject: kai }
