import { type Line, LineError } from '../lines.js';

const NO_OBJECT = 'Not valid JSON: Each event must be an object, such as {"type":"order.paid"}.';
const BETWEEN_EVENTS = /(\\.|["[\]{},\n]|[^\s"[\]{},\\]+)/gs;
/** Passes over all but a brace, the end of a line, and a quote that is not closed. It gives the one that it stops at. */
const IN_AN_EVENT = /(?:[^"{}\n]+|"[^"\\\n]*(?:\\.[^"\\\n]*)*")*([^]?)/y;

/**
 * The text of each value in a file that holds objects one after another, on a line each or not, or arrays of them.
 * It only finds where each ends, so a file of any size streams. Whether it is JSON is for its reader to say.
 */
export async function* jsonEvents(bytes: AsyncIterable<Uint8Array>, longest: number): AsyncGenerator<Line> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let line = 1;
  let arrayFrom: number | undefined;
  let open: { line: number; depth: number } | undefined;
  let text = '';
  let read = 0;
  for await (const chunk of bytes) {
    text += decoder.decode(chunk, { stream: true });
    let start = 0;
    for (;;) {
      const tokens = open ? IN_AN_EVENT : BETWEEN_EVENTS;
      tokens.lastIndex = read;
      const token = tokens.exec(text)?.[1];
      if (!token) break;
      if (open && token === '"') {
        if (text.includes('\n', tokens.lastIndex)) throw new LineError(line, 'Not valid JSON: A quote is not closed.');
        break;
      }
      read = tokens.lastIndex;
      if (token === '\n') line++;
      if (!open) {
        start = token === '{' ? read - 1 : read;
        if (token === '{') open = { line, depth: 1 };
        else if (token === '[' && !arrayFrom) arrayFrom = line;
        else if (token === ']' && arrayFrom) arrayFrom = undefined;
        else if (token !== ',' && token !== '\n') throw new LineError(line, NO_OBJECT);
      } else if (token === '{') open.depth++;
      else if (token === '}' && --open.depth === 0) {
        yield { line: open.line, text: text.slice(start, read).replace(/[\r\n]\s*/g, '') };
        open = undefined;
        start = read;
      }
    }
    text = text.slice(start);
    read -= start;
    if (text.length > longest) {
      throw new LineError(open?.line ?? line, `An event may have ${longest.toLocaleString('en')} characters at most.`);
    }
  }
  decoder.decode();
  if (open) throw new LineError(open.line, 'Not valid JSON: The event that begins here does not end.');
  if (arrayFrom) throw new LineError(arrayFrom, 'Not valid JSON: The array that begins here does not end.');
}
