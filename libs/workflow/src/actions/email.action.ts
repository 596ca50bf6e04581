import type { EmailRequest } from '@morrow/contracts';
import type { EmailDocument } from '../action.schema.js';
import { quote, StepFailure } from '../failure.js';
import { compileMarkup, compilePieces, compileText } from '../liquid/template.js';
import type { Location, Render } from '../location.js';
import { compileHeaders } from './headers.js';
import { addressOf, mailboxesOf, oneLine } from './mailbox.js';

const HEADER_RULES = {
  reserved:
    /^(to|cc|bcc|from|sender|reply-to|subject|message-id|return-path|mime-version|content-(type|transfer-encoding)|resent-.*)$/i,
};

function compileLine(location: Location, template: string): Render<string> {
  const text = compileText(location, template);
  return (scope) => oneLine(text(scope));
}

function compileMailboxes(location: Location, written: string | string[]): Render<string[]> {
  const lists = [written].flat().map((template, index) =>
    (Array.isArray(written) ? location.at(index) : location).part((part): Render<string[]> => {
      const pieces = compilePieces(part, template);
      return (scope) => mailboxesOf(pieces(scope));
    }),
  );
  return (scope) => lists.flatMap((list) => list(scope));
}

function compileRecipients(location: Location, written: string | string[]): Render<string[]> {
  const mailboxes = compileMailboxes(location, written);
  return (scope) => {
    const recipients = mailboxes(scope);
    if (recipients.length === 0) throw new StepFailure('bad_address', 'The mail has no recipient.');
    return recipients;
  };
}

/** The executor checks the sender again, since tokens and the list of senders can both change. */
function compileSender(location: Location, template: string, allowed?: readonly string[]): Render<string | undefined> {
  const mailboxes = compileMailboxes(location, template);
  return (scope) => {
    const [mailbox, another] = mailboxes(scope);
    if (another) throw new StepFailure('bad_address', `"${String(location.path.at(-1))}" takes one address.`);
    if (!mailbox || !allowed) return mailbox;
    const address = addressOf(mailbox).toLowerCase();
    const names = ['*', address, address.slice(address.indexOf('@'))];
    if (allowed.some((sender) => names.includes(sender.toLowerCase()))) return mailbox;
    throw new StepFailure('sender_not_allowed', `${quote(address)} is not among the workspace's mailSenders.`);
  };
}

export function compileEmail(location: Location, email: EmailDocument): Render<EmailRequest> {
  const { options } = location.compilation;
  if (options?.services?.email === false)
    location.report('not_configured', 'Mail cannot be sent until SMTP_URL is set.');
  if (email.text === undefined && email.html === undefined)
    location.report('required', 'A mail needs "text" or "html".');
  const optional = <T>(
    key: 'from' | 'replyTo' | 'text' | 'html',
    compile: (location: Location, text: string) => Render<T>,
  ): Render<T> | undefined => {
    const template = email[key];
    return template === undefined ? undefined : location.at(key).part((part) => compile(part, template));
  };
  const to = location.at('to').part((part) => compileRecipients(part, email.to));
  const cc = compileMailboxes(location.at('cc'), email.cc ?? []);
  const from = optional('from', (part, template) => compileSender(part, template, options?.mailSenders));
  const replyTo = optional('replyTo', compileSender);
  const subject = location.at('subject').part((part) => compileLine(part, email.subject));
  const text = optional('text', compileText);
  const html = optional('html', compileMarkup);
  const headers = compileHeaders(location, email.headers, HEADER_RULES, compileLine);
  return (scope) => ({
    kind: 'email',
    to: to(scope),
    cc: cc(scope),
    replyTo: replyTo?.(scope),
    from: from?.(scope),
    subject: subject(scope),
    text: text?.(scope),
    html: html?.(scope),
    headers: headers(scope),
  });
}
