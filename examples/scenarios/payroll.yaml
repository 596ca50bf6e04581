workflows: [../payroll.yaml]
start: 2027-09-01T00:00:00Z
end: 2028-01-01T00:00:00Z
expect:
  actions:
    # The 25th is a Saturday.
    - { at: 2027-09-24T07:00:00Z, step: pay, request: { body: { month: 2027-09 } } }
    - { at: 2027-10-25T07:00:00Z, step: pay }
    - { at: 2027-11-25T08:00:00Z, step: pay }
    # Christmas Day, and the firm also closes on Christmas Eve.
    - { at: 2027-12-23T08:00:00Z, step: pay, request: { body: { month: 2027-12 } } }
