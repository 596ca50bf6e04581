name: dunning
description: Chase an unpaid invoice three times on working mornings, then suspend the account.
trigger: { event: invoice.payment_failed }
overlap: { policy: skip, key: '{{ event.data.invoice }}' } # further failures do not start it again
cancelOn:
  - { event: invoice.paid, match: data.invoice }
limits: { run: 30 days }
steps:
  - id: reminders
    loop: [1, 3, 7]
    steps:
      - id: remind
        delay: { for: '{{ item }} business days', at: '10:00' }
        email:
          to: '{{ subject.email }}'
          subject: 'Reminder {{ index | plus: 1 }} of 3: invoice {{ event.data.invoice }}'
          text: Please update your payment details.
  - { id: last-chance, delay: 3 days }
  - id: suspend
    http: { url: 'https://accounts.example/{{ subject.id }}/suspend' }
  - { id: mark, set: { suspendedAt: '{{ now }}' } }
