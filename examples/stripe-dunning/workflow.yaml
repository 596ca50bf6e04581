name: stripe-dunning
description: Chase a failed Stripe invoice twice on working mornings, then suspend the account, unless it is settled.
trigger: { event: stripe.invoice.payment_failed }
overlap: { policy: skip, key: '{{ event.data.id }}' } # Stripe's own retries do not start it again
cancelOn:
  - { event: stripe.invoice.paid, match: data.id }
  - { event: stripe.invoice.voided, match: data.id }
steps:
  - id: reminders
    loop: [1, 3]
    steps:
      - id: remind
        delay: { for: '{{ item }} business days', at: '10:00' }
        email:
          to: '{{ event.data.customer_email }}'
          subject: 'Invoice {{ event.data.number }} is unpaid'
          text: 'You can pay it at {{ event.data.hosted_invoice_url }}'
  - id: suspend
    delay: 3 days
    http: { url: '{{ vars.app }}/accounts/{{ subject.id }}/suspend' }
