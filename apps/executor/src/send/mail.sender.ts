import { Injectable } from '@nestjs/common';
import type { Delivery } from '@morrow/catalog';
import type { Attempt, Masker, Outcome } from '@morrow/contracts';
import { MAIL_ENDPOINT } from '@morrow/engine';
import { Settings } from '@morrow/service';
import type { EmailRequest } from '@morrow/workflow';
import type { NodemailerError } from 'nodemailer';
import addressparser from 'nodemailer/lib/addressparser';
import { failure, Refused } from './failure.js';
import { outcomeByRecipient, outcomeOfError, recipientsLeft } from './mail.outcome.js';
import { MAIL_CONCURRENCY, maskerOf, openMailTransport, type MailTransport } from './mail.transport.js';
import type { Sender } from './sender.js';

const TIMEOUT_MS = 60_000;
/** Headers that would change who the mail is from or to, or its identity. */
const OWN_HEADERS = /^(from|sender|to|cc|bcc|return-path|message-id|resent-.*)$/i;

const addressesOf = (text: string): string[] =>
  addressparser(text, { flatten: true }).map(({ address }) => address.toLowerCase());

function allowsSender(allowed: readonly string[], address: string): boolean {
  return allowed.some((entry) => ['*', address, address.slice(address.lastIndexOf('@'))].includes(entry.toLowerCase()));
}

@Injectable()
export class MailSender implements Sender<EmailRequest> {
  readonly concurrency = { [MAIL_ENDPOINT]: MAIL_CONCURRENCY };
  private readonly transport?: MailTransport;
  private readonly masker: Masker;
  private readonly sending = new Set<AbortController>();

  constructor(private readonly settings: Settings) {
    const url = settings.smtpUrl;
    this.masker = maskerOf(url);
    if (url !== undefined) this.transport = openMailTransport(url);
  }

  endpointOf(): string {
    return MAIL_ENDPOINT;
  }

  async send({ actionId }: Attempt, request: EmailRequest, delivery: Delivery): Promise<Outcome> {
    if (!this.transport) throw new Refused('not_configured', 'This executor cannot send mail: SMTP_URL is not set.');
    const { from, address } = this.senderOf(request, delivery);
    const { to, cc, replyTo, subject, text, html } = request;
    const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !OWN_HEADERS.test(name)));
    const messageId = `<${actionId}${address.slice(address.lastIndexOf('@'))}>`;
    const sending = new AbortController();
    const timer = setTimeout(() => sending.abort(), TIMEOUT_MS);
    this.sending.add(sending);
    try {
      const envelope = { from: address, to: recipientsLeft(request) };
      const mail = { from, to, cc, replyTo, subject, text, html, headers, messageId, envelope, signal: sending.signal };
      const { accepted, rejectedErrors = [] } = await this.transport.sendMail(mail);
      return outcomeByRecipient(request, messageId, accepted, rejectedErrors);
    } catch (thrown) {
      if (sending.signal.aborted) return failure('timeout', `The mail was not taken within ${TIMEOUT_MS} ms.`, true);
      const error = thrown as NodemailerError;
      // It has these too when nobody was accepted.
      if (error.rejectedErrors?.length && error.command === 'RCPT TO') {
        return outcomeByRecipient(request, messageId, [], error.rejectedErrors);
      }
      return this.masker.outcome(outcomeOfError(error));
    } finally {
      clearTimeout(timer);
      this.sending.delete(sending);
    }
  }

  abort(): void {
    for (const sending of this.sending) sending.abort();
  }

  close(): void {
    this.transport?.close({ force: true });
  }

  /** The installation's own default is open to every workspace. */
  private senderOf(request: EmailRequest, { mailSenders }: Delivery): { from: string; address: string } {
    const from = request.from ?? this.settings.mailFrom;
    if (from === undefined) {
      throw new Refused('no_sender', 'The mail has no sender. Give the action a from, or set MORROW_MAIL_FROM.');
    }
    const [address, ...others] = addressesOf(from);
    if (!address?.includes('@') || others.length > 0) {
      throw new Refused('bad_request', `The sender must be one mail address, not ${JSON.stringify(from)}.`);
    }
    if (allowsSender([...mailSenders, ...addressesOf(this.settings.mailFrom ?? '')], address)) return { from, address };
    throw new Refused('sender_not_allowed', `${address} is not among the workspace's mailSenders.`);
  }
}
