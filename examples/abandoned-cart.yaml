name: abandoned-cart
description: Write an hour after the last change to a cart, and once more the next day, unless they buy.
trigger: { event: cart.updated }
overlap: { policy: replace, key: '{{ subject.id }}' } # every change starts the hour again
cancelOn:
  - { event: order.completed, match: subject }
steps:
  - { id: emptied, if: size(event.data.items) == 0, stop: true }
  - id: nudge
    delay: 1 hour
    email:
      { to: '{{ subject.email }}', subject: Still thinking?, text: "In your cart: {{ event.data.items | join: ', ' }}" }
  - id: offer
    delay: { until: tomorrow morning, timezone: "{{ subject.timezone | default: 'UTC' }}" }
    email: { to: '{{ subject.email }}', subject: Free delivery today, text: Your cart is waiting. }
