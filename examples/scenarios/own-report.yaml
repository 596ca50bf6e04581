workflows: [../own-report.yaml]
start: 2027-06-07T00:00:00Z
end: 2027-08-01T00:00:00Z
timeline:
  - { at: 2027-06-07T00:00:00Z, subject: { id: acme, attributes: { reportDay: wed, timezone: Europe/Berlin } } }
  - { at: 2027-06-07T09:00:00Z, event: { type: report.subscribed, subject: acme } }
  - { at: 2027-06-10T09:00:00Z, subject: { id: acme, attributes: { reportDay: mon, timezone: Asia/Tokyo } } }
  - { at: 2027-06-22T00:00:00Z, event: { type: report.unsubscribed, subject: acme } }
expect:
  actions:
    - { at: 2027-06-09T06:00:00Z }
    - { at: 2027-06-13T23:00:00Z }
    - { at: 2027-06-20T23:00:00Z }
  runs: [{ status: cancelled }]
