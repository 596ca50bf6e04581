import { quote, StepFailure } from '../document/failure.js';
import type { Piece } from '../expressions/liquid/pieces.js';

const ADDRESS = /^[^\s\p{C}@<>()[\]\\,;:"]{1,64}@[\p{L}\p{N}\p{M}._-]{1,255}$/u;
const LONGEST_MAILBOX = 1000;
const MOST_MAILBOXES = 100;

export const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim();

/** The address in `Name <address>`, as `mailboxesOf` writes it. */
export const addressOf = (mailbox: string): string => /<([^<]*)>$/.exec(mailbox)?.[1] ?? mailbox;

function mailbox(name: string, written: string): string {
  const address = written.trim();
  if (!ADDRESS.test(address) || name.length > LONGEST_MAILBOX) {
    throw new StepFailure('bad_address', `${quote(address)} is not one mail address.`);
  }
  const shown = oneLine(name);
  return shown === '' ? address : `"${shown.replace(/["\\]/g, '\\$&')}" <${address}>`;
}

/** Only commas, quotes and brackets that the author or the admin wrote have meaning, so data cannot add a recipient. */
export function mailboxesOf(pieces: readonly Piece[]): string[] {
  const mailboxes: string[] = [];
  let text = '';
  let name: string | undefined;
  let quoted = false;
  const finish = (): void => {
    // A token may give one whole mailbox.
    const whole = name === undefined && text.length < LONGEST_MAILBOX && /^([^<>@]*)<([^<>]*)>\s*$/.exec(text);
    if (whole) mailboxes.push(mailbox(whole[1]?.replaceAll('"', '') ?? '', whole[2] ?? ''));
    else if (name !== undefined || text.trim() !== '') mailboxes.push(mailbox(name ?? '', text));
    if (mailboxes.length > MOST_MAILBOXES)
      throw new StepFailure('too_large', `A list may have ${MOST_MAILBOXES} addresses.`);
    [text, name] = ['', undefined];
  };
  for (const piece of pieces) {
    if (piece.source === 'data') {
      text += piece.text;
      continue;
    }
    for (const character of piece.text) {
      if (character === '"') quoted = !quoted;
      else if (quoted) text += character;
      else if (character === ',' || character === ';') finish();
      else if (character === '<' && name === undefined) [name, text] = [text, ''];
      else if (character !== '>' || name === undefined) text += character;
    }
  }
  finish();
  return mailboxes;
}
