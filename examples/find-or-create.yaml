name: find-or-create
description: Make one CRM contact for an address, however many forms it sends at once.
trigger: { event: form.submitted }
steps:
  - id: contact
    lock: 'contact-{{ event.data.email | downcase }}' # held until the block ends, retries included
    steps:
      - id: find
        http: { url: 'https://crm.example/contacts/{{ event.data.email | downcase }}', method: GET, accept: [404] }
        throttle: &crm { key: crm, limit: 100, per: 1 minute }
      - id: create
        if: steps.find.output.status == 404
        http: { url: 'https://crm.example/contacts', body: { email: '{{ event.data.email | downcase }}' } }
        retry: { attempts: 5, backoff: 30 seconds, jitter: false }
        throttle: *crm
