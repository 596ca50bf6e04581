/** A fault that one line of a file is to blame for. */
export class LineError extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Line {
  /** From 1. */
  line: number;
  text: string;
}

/** Unlike `readline`, this reads no faster than its consumer and never holds more than `longest` characters of a line. */
export async function* linesOf(bytes: AsyncIterable<Uint8Array>, longest: number): AsyncGenerator<Line> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let line = 0;
  let rest = '';
  let endedInReturn = false;
  for await (const chunk of bytes) {
    const decoded = decoder.decode(chunk, { stream: true });
    const texts = decoded.slice(endedInReturn && decoded.startsWith('\n') ? 1 : 0).split(/\r\n?|\n/);
    endedInReturn = decoded.endsWith('\r');
    texts[0] = rest + texts[0];
    rest = texts.pop() ?? '';
    for (const text of texts) yield { line: ++line, text };
    if (rest.length > longest) {
      throw new LineError(line + 1, `A line may have ${longest.toLocaleString('en')} characters at most.`);
    }
  }
  rest += decoder.decode();
  if (rest) yield { line: line + 1, text: rest };
}
