workflows: [../webinar-attendees.yaml]
start: 2027-06-01T00:00:00Z
end: 2027-06-02T00:00:00Z
timeline:
  - at: 2027-06-01T17:00:00Z
    event:
      type: webinar.ended
      data:
        title: Time zones
        attendees:
          - { email: a@example.com, minutes: 55 }
          - { email: b@example.com, minutes: 2 }
          - { email: c@example.com, minutes: 40 }
          - { email: d@example.com, minutes: 60 }
  # The rest still leave two seconds apart when Morrow is back.
  - { at: 2027-06-01T17:00:03Z, outage: 10 minutes }
expect:
  actions:
    - { at: 2027-06-01T17:00:02Z, step: add, request: { body: { email: a@example.com, webinar: Time zones } } }
    - { at: 2027-06-01T17:10:03Z, step: add, request: { body: { email: c@example.com, webinar: Time zones } } }
    - { at: 2027-06-01T17:10:05Z, step: add, request: { body: { email: d@example.com, webinar: Time zones } } }
    - { at: 2027-06-01T17:10:05Z, step: done, request: Went through 4 attendees. }
