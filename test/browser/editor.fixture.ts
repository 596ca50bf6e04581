import type { Locator, Page } from 'playwright-core';

export const ORDER_FOLLOW_UP = `# Owned by the shop team.
name: order-follow-up
description: Thanks the customer, and asks for a review a week later.
timezone: Europe/Berlin
trigger: { event: order.completed, if: event.data.total > 20 }
cancelOn:
  - { event: order.refunded, match: data.order_id }
steps:
  - id: receipt
    email:
      to: '{{ subject.email }}'
      subject: Thank you for your order
      text: We are packing order {{ event.data.order_id }}.
  - id: review
    later: { for: 7 days, window: { from: '09:00', to: '18:00' } }
    steps:
      - id: ask
        if: '!has(subject.unsubscribedAt)'
        email:
          to: '{{ subject.email }}'
          subject: How was it?
          text: Tell us about order {{ event.data.order_id }}.
`;

export const CHECKOUT = `name: checkout
trigger: { any: [{ event: order.placed }, { event: order.renewed }] }
steps:
  - { id: thanks, redirect: 'https://shop.example/thanks?order={{ event.data.id }}' }
  - { id: record, kafka: { topic: orders, key: '{{ subject.id }}', value: '{{ event.data }}' } }
`;

export const DIGEST = `name: digest
trigger: { event: comment.added }
collect: { key: '{{ subject.id }}', for: 1 hour, quiet: 10 minutes }
steps:
  - id: remind
    repeat:
      schedule: { every: month, on: 25, at: '09:00', dayOff: earlier }
      until: '!steps.reply.output.timedOut'
      times: 3
    steps:
      - id: send
        http: { url: 'https://chat.example/digest', body: '{{ events }}' }
        cap: { key: 'chat-{{ subject.id }}', limit: 3, per: 1 week }
        retry: { on: [404] }
      - id: reply
        waitFor:
          any: [{ event: digest.read, match: subject }, { event: digest.muted, match: subject }]
          since: send
          timeout: 2 days
`;

/** Every other kind of step, and the less usual keys. */
export const ONBOARDING = `name: onboarding
trigger:
  all: [{ event: account.created }, { event: plan.chosen, if: event.data.total > 0 }]
  within: 7 days
overlap: { policy: replace, key: '{{ subject.id }}' }
steps:
  - id: crm
    http:
      url: https://crm.example/contacts
      headers: { X-Source: shop }
      body: { account: 9007199254740993, email: '{{ subject.email }}' } # the CRM's own id
    retry: { attempts: 4 }
  - { id: mark, needs: [], set: { plan: '{{ event.data.plan }}', seats: 5 } }
  - id: invite
    needs: [crm, mark]
    loop: event.data.members
    steps:
      - id: active
        if: item.id > 0
        steps:
          - { id: note, log: 'Invited {{ item.name }}' }
  - id: remind
    delay: { until: '{{ event.data.starts_at }}', offset: -1 day }
    emit: { type: trial.ending }
  - { id: answer, waitFor: { event: plan.paid, match: subject, timeout: 2 business days } }
  - { id: pause, delay: { until: 2035-03-15 09:00, timezone: Asia/Tokyo } }
  - { id: done, stop: true }
`;

export const YAML = { 'content-type': 'application/yaml' };

export const tab = (page: Page, name: string): Promise<void> => page.getByRole('tab', { name }).click();
export const form = (page: Page): Locator => page.getByRole('form', { name: 'Set-up' });
export const field = (page: Page, label: string): Locator => form(page).getByLabel(label, { exact: true }).first();
export const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true });
export const card = (page: Page, id: string): Locator => page.getByRole('group', { name: `Step ${id}`, exact: true });
export const yamlText = (page: Page): Locator => page.getByRole('textbox', { name: 'Workflow YAML' });

/** By keyboard, so that the canvas scrolls to whatever is out of sight. */
export async function press(target: Locator): Promise<void> {
  await target.page().keyboard.press('Shift');
  await target.press('Enter');
}

export const openStep = (page: Page, id: string): Promise<void> => press(card(page, id).getByRole('button').first());

export async function addStep(page: Page, where: string, kind: string): Promise<void> {
  await press(button(page, `Add a step ${where}`));
  await page.getByRole('dialog').getByText(kind, { exact: true }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await form(page).getByRole('heading', { name: kind }).waitFor();
}
