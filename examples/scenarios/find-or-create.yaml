workflows: [../find-or-create.yaml]
start: 2027-06-01T00:00:00Z
end: 2027-06-02T00:00:00Z
responses:
  find: [404, 200]
  create: [503, 201]
timeline:
  - { at: 2027-06-01T10:00:00Z, event: { type: form.submitted, data: { email: ana@example.com } } }
  - { at: 2027-06-01T10:00:01Z, event: { type: form.submitted, data: { email: Ana@Example.com } } }
expect:
  actions:
    - { at: 2027-06-01T10:00:00Z, step: find }
    - { at: 2027-06-01T10:00:00Z, step: create }
    - { at: 2027-06-01T10:00:30Z, step: create }
    # The second run looks only once the first has made the contact.
    - { at: 2027-06-01T10:00:30Z, step: find }
  runs:
    - { steps: { create: completed } }
    - { steps: { contact: completed lock_wait, create: skipped condition_unmet } }
