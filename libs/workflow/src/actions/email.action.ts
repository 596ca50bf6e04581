import type { MailProgress } from '@morrow/contracts';
import { z } from 'zod';
import { quote, StepFailure } from '../document/failure.js';
import { text as line } from '../document/fields.js';
import { listed, short } from '../document/words.js';
import type { Render } from '../expressions/expression.js';
import type { Location } from '../expressions/location.js';
import type { OutboundAction } from './action.js';
import { compileHeaders, headersSchema } from './headers.js';
import { addressOf, mailboxesOf, oneLine } from './mailbox.js';

const addresses = z.union([line, z.array(line).max(100)]);

const schema = z
  .strictObject({
    to: addresses.describe('An address or a list. A token gives one address'),
    cc: addresses.optional(),
    replyTo: line.optional(),
    from: line.optional().describe('One of the senders that the workspace is allowed'),
    subject: line,
    text: line.optional().describe('The plain text of the mail'),
    html: line.optional().describe('The HTML of the mail. What tokens give is escaped'),
    headers: headersSchema.optional(),
  })
  .describe('Sends a mail by SMTP');

type EmailDocument = z.infer<typeof schema>;

export interface EmailRequest {
  kind: 'email';
  progress?: MailProgress;
  to: string[];
  cc: string[];
  replyTo?: string;
  from?: string;
  subject: string;
  text?: string;
  html?: string;
  headers: Record<string, string>;
}

const HEADER_RULES = {
  reserved:
    /^(to|cc|bcc|from|sender|reply-to|subject|message-id|return-path|mime-version|content-(type|transfer-encoding)|resent-.*)$/i,
};

function compileLine(location: Location, template: string): Render<string> {
  const text = location.compile.text(location, template);
  return (scope) => oneLine(text(scope));
}

function compileMailboxes(location: Location, written: string | string[]): Render<string[]> {
  const lists = [written].flat().map((template, index) =>
    (Array.isArray(written) ? location.at(index) : location).part((part): Render<string[]> => {
      const pieces = part.compile.pieces(part, template);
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

function compileEmail(location: Location, email: EmailDocument): Render<EmailRequest> {
  const { options } = location.compilation;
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
  const text = optional('text', location.compile.text);
  const html = optional('html', location.compile.markup);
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

const oneOrList = (list: string[]): unknown => (list.length > 1 ? list : list[0]);

export const email: OutboundAction<EmailDocument, EmailRequest> = {
  title: 'Email',
  hint: 'Send a mail',
  blank: { to: '{{ subject.email }}', subject: '', text: '' },
  schema,
  needs: { service: 'email', otherwise: 'Mail cannot be sent until SMTP_URL is set.' },
  compile: compileEmail,
  sentence: ({ subject, to }) => `email "${short(subject)}" to ${short(listed([to].flat(), 'and'))}`,
  simulated: ({ to, cc, replyTo, from, subject, text, html, headers }) => ({
    to: oneOrList(to),
    cc: oneOrList(cc),
    replyTo,
    from,
    subject,
    text,
    html,
    headers,
  }),
  logged: {
    to: z.array(line),
    cc: z.array(line),
    replyTo: line.optional(),
    from: line.optional(),
    subject: line,
    text: line.optional(),
    html: line.optional(),
    headers: headersSchema,
  },
  view: (request) => ({ ...request, progress: undefined }),
  callsOut: true,
  alone: 'Send mail',
  /** A mail goes again only to those who have not had it. A replay also tries those who refused it. */
  rest(request, outcome, by) {
    const progress = (outcome.kind === 'error' && outcome.progress) || request.progress;
    return progress ? { ...request, progress: by === 'retry' ? progress : { ...progress, refused: [] } } : request;
  },
};
