name: review-request
description: A week after an order, ask for a review during the day, unless the order was refunded.
timezone: America/Chicago
trigger: { event: order.completed, if: event.data.total > 20 }
cancelOn:
  - { event: order.refunded, match: data.order_id }
steps:
  - id: review
    later: { for: 7 days, window: { from: '09:00', to: '18:00' } }
    steps:
      - id: ask
        if: '!has(subject.unsubscribedAt)'
        email:
          to: '{{ subject.email }}'
          subject: How was it?
          text: Tell us about order {{ event.data.order_id }}.
  - id: receipt # runs at once: a later block holds back only its own steps
    http:
      url: https://shop.example/receipts
      body: { order: '{{ event.data.order_id }}' }
