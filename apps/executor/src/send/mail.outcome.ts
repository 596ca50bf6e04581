import { domainToASCII } from 'node:url';
import type { MailProgress, Outcome } from '@morrow/contracts';
import type { EmailRequest } from '@morrow/workflow';
import type { NodemailerError } from 'nodemailer';
import addressparser from 'nodemailer/lib/addressparser';
import { failure, reasonOf } from './failure.js';

/** The answer to a command that needs a login. */
const LOG_IN_FIRST = 530;

/** As the envelope has them: with no names, and with the domain in ASCII. */
export const addressesIn = (mailboxes: readonly string[]): string[] =>
  mailboxes
    .flatMap((mailbox) => addressparser(mailbox, { flatten: true }))
    .map(({ address }) => address.replace(/[^@]+$/, (domain) => domainToASCII(domain) || domain));

/** `envelope` has been through `addressesIn`. */
const isAmong = (envelope: readonly string[], address: string): boolean =>
  envelope.includes(addressesIn([address])[0] ?? '');

/** Those who have neither taken nor refused the mail yet. */
export function recipientsLeft({ to, cc, progress }: EmailRequest): string[] {
  const settled = addressesIn(progress ? [...progress.accepted, ...progress.refused] : []);
  return addressesIn([...to, ...cc]).filter((address) => !isAmong(settled, address));
}

const isFinal = ({ responseCode = 0 }: NodemailerError): boolean =>
  responseCode >= 500 && responseCode !== LOG_IN_FIRST;

/** Of a mail that the server answered recipient by recipient. It fails unless everyone in `to` has taken it. */
export function outcomeByRecipient(
  request: EmailRequest,
  messageId: string,
  accepted: readonly string[],
  errors: readonly NodemailerError[],
): Outcome {
  const recipientOf = ({ recipient = '' }: NodemailerError): string => recipient;
  const progress: MailProgress = {
    accepted: [...(request.progress?.accepted ?? []), ...accepted],
    refused: [...(request.progress?.refused ?? []), ...errors.filter(isFinal).map(recipientOf)],
  };
  const named = (addresses: readonly string[]): string =>
    addresses
      .map((address) => [address, errors.find((error) => recipientOf(error) === address)?.response])
      .map(([address, response]) => (response ? `${address} (${response})` : address))
      .join(', ');
  const refusal = `The mail server refused ${named(progress.refused)}.`;
  const deferred = errors.filter((error) => !isFinal(error)).map(recipientOf);
  if (deferred.length > 0) {
    const message = `The mail server deferred ${named(deferred)}.${progress.refused.length > 0 ? ` ${refusal}` : ''}`;
    return { kind: 'error', code: 'smtp_deferred', message, retryable: true, progress };
  }
  const to = addressesIn(request.to);
  if (progress.accepted.length === 0 || progress.refused.some((address) => isAmong(to, address))) {
    return { kind: 'error', code: 'rejected', message: refusal, retryable: false, progress };
  }
  const output = JSON.stringify({ messageId, accepted: progress.accepted, rejected: progress.refused });
  return {
    kind: 'done',
    output,
    note: progress.refused.length > 0 ? { code: 'cc_refused', message: refusal } : undefined,
  };
}

export const explainMailError = (error: NodemailerError): string =>
  reasonOf(error) + (error.code === 'ETLS' ? ' To log in without TLS, add ?requireTLS=false to SMTP_URL.' : '');

/** Only an answer about the mail itself is final. One to a connection, a greeting or a login speaks of the moment. */
export function outcomeOfError(error: NodemailerError): Outcome {
  const { code, responseCode } = error;
  const reason = explainMailError(error);
  if (code === 'EENVELOPE' || code === 'EMESSAGE') {
    if (!responseCode) return failure('bad_request', reason, false);
    return isFinal(error) ? failure('rejected', reason, false) : failure('smtp_deferred', reason, true);
  }
  return failure(responseCode ? 'smtp_deferred' : 'network', reason, true);
}
