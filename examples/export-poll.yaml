name: export-poll
description: Poll an export until it is ready, then ask for approval and wait for a yes or a no.
trigger: { event: export.requested }
steps:
  - id: polling
    repeat: { every: 5 minutes, times: 12, until: 'steps.poll.output.body.state == "ready"' }
    steps:
      - id: poll
        http: { url: 'https://exports.example/{{ event.data.id }}', method: GET }
        retry: { on: [404], backoff: 30 seconds, jitter: false } # it takes a moment to exist
  - id: ready
    if: steps.polling.output.met
    steps:
      - { id: ask, emit: { type: export.ready, data: { id: '{{ event.data.id }}' } } }
      - id: answer
        waitFor:
          any:
            - { event: export.approved, match: data.id }
            - { event: export.declined, match: data.id }
          since: ask
          timeout: 2 business days
      - { id: tell, log: "{{ steps.answer.output.event.type | default: 'No answer' }}" }
