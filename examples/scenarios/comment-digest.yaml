workflows: [../comment-digest.yaml]
start: 2027-06-07T00:00:00Z
end: 2027-06-10T00:00:00Z
timeline:
  - { at: 2027-06-07T00:00:00Z, subject: { id: u1, attributes: { email: u1@mail.example } } }
  - { at: 2027-06-07T09:00:00Z, event: { type: comment.posted, subject: u1, data: { text: First } } }
  - { at: 2027-06-07T09:08:00Z, event: { type: comment.posted, subject: u1, data: { text: Second } } }
  - { at: 2027-06-07T12:00:00Z, event: { type: comment.posted, subject: u1, data: { text: Third } } }
  - { at: 2027-06-07T15:00:00Z, event: { type: comment.posted, subject: u1, data: { text: Capped } } }
  - { at: 2027-06-08T09:30:00Z, event: { type: comment.posted, subject: u1, data: { text: Next day } } }
expect:
  actions:
    - { at: 2027-06-07T09:18:00Z, request: { subject: 'New comments: 2', text: 'First Second ' } }
    - { at: 2027-06-07T12:10:00Z, request: { subject: 'New comments: 1' } }
    - { at: 2027-06-08T09:40:00Z, request: { text: 'Next day ' } }
  runs: [{}, {}, { steps: { mail: skipped capped } }, {}]
