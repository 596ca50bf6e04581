# Store the endpoint's signing secret as STRIPE_HOOK, and give Stripe the address /hooks/default/stripe.
source: stripe
webhook: { verify: stripe, secret: STRIPE_HOOK }
if: body.type.startsWith('invoice.')
event:
  subject: '{{ body.data.object.customer }}'
  data: '{{ body.data.object }}'
