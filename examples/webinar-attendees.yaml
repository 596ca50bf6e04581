name: webinar-attendees
description: After a webinar, add its attendees to a CRM that takes one contact every two seconds.
trigger: { event: webinar.ended }
steps:
  - id: attendees
    loop: event.data.attendees
    steps:
      - id: add
        if: item.minutes >= 10
        delay: { for: 2 seconds, queue: crm } # shared with every workflow that names this queue
        http:
          url: https://crm.example/contacts
          body: { email: '{{ item.email }}', webinar: '{{ event.data.title }}' }
  - id: done
    log: 'Went through {{ event.data.attendees | size }} attendees.'
