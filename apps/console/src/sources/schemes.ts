import { isMapping, textOf, valueAt } from '../editor/draft/value.js';

/** Each way to verify a webhook: its name, and where its secret comes from. */
export const SCHEMES: Record<string, [label: string, secret: string]> = {
  stripe: ['Stripe', 'The endpoint’s signing secret, which begins with whsec_'],
  github: ['GitHub', 'The secret that you give the webhook'],
  shopify: ['Shopify', 'The app’s client secret, or the shop’s signing secret'],
  slack: ['Slack', 'The app’s signing secret'],
  twilio: ['Twilio', 'The account’s auth token'],
  standard: ['Standard Webhooks or Svix', 'The endpoint’s signing secret, which begins with whsec_'],
  hmac: ['An HMAC of the body', 'The key of the HMAC'],
  token: ['A token', 'The token that the sender presents'],
};

export function schemeOf(document: unknown): string {
  const verify = valueAt(document, ['webhook', 'verify']);
  return isMapping(verify) ? (Object.keys(verify)[0] ?? '') : textOf(verify);
}
