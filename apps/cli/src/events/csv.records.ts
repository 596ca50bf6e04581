import { LIMITS } from '@morrow/contracts';
import Papa from 'papaparse';
import { type Line, LineError } from '../lines.js';

export interface CsvRecord {
  line: number;
  cells: string[];
}

const SEPARATORS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 100;
const NO_HEADER = 'No header was found. The first row of the table must name its columns, and one must be "type".';
const OPEN_QUOTE = `A quote opens on this line and does not close within the ${LIMITS.eventBytes / 1024} KiB that an event may have.`;

const isTypeColumn = (name: string): boolean => /^"?type"?$/i.test(name.trim());

/** The separator is looked for in the header alone, where neither a title nor a decimal comma can mislead. */
function separatorIfHeader(text: string): string | undefined {
  const { data, meta } = Papa.parse<string[]>(text, { delimitersToGuess: SEPARATORS, newline: '\n' });
  return data[0]?.some(isTypeColumn) ? meta.delimiter : undefined;
}

/** Gives the cells of a record's text, or undefined while a quote is still open. */
function cellReader(delimiter: string): (record: Line) => string[] | undefined {
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  const spaceBeforeQuote = new RegExp(`(^|[${delimiter}]) +("(?:[^"]|"")*(?:"|$))|"(?:[^"]|"")*"`, 'g');
  return ({ line, text }) => {
    const tight = text.includes(' "')
      ? text.replace(spaceBeforeQuote, (whole, before?: string, cell?: string) => (cell ? before + cell : whole))
      : text;
    const { data, errors } = parser.parse(`${tight}\n`, 0, false) as Papa.ParseResult<string[]>;
    if (errors.some(({ code }) => code === 'InvalidQuotes')) {
      throw new LineError(line, 'A quoted cell has text after its closing quote. Write a quote inside a cell as "".');
    }
    if (errors.length > 0) return undefined;
    // Spaces around a cell are layout, unless they are inside its quotes.
    return data[0]?.map((cell) => {
      const trimmed = cell.trim();
      return trimmed === cell || text.includes(`"${cell.replaceAll('"', '""')}"`) ? cell : trimmed;
    });
  };
}

/** The header, then every row after it that is not empty. Whatever stands above the header is a title. */
export async function* recordsOf(lines: AsyncIterable<Line>): AsyncGenerator<CsvRecord> {
  let cellsOf: ReturnType<typeof cellReader> | undefined;
  let firstLine: number | undefined;
  let open: Line | undefined;
  for await (const next of lines) {
    if (!cellsOf) {
      if (next.text.trim()) firstLine ??= next.line;
      if (firstLine && next.line > firstLine + HEADER_WITHIN_LINES) break;
      const separator = separatorIfHeader(next.text);
      if (!separator) continue;
      cellsOf = cellReader(separator);
    }
    const record: Line = open ? { line: open.line, text: `${open.text}\n${next.text}` } : next;
    // Only an odd run of quotes can close a cell.
    const staysOpen: boolean = open !== undefined && !next.text.replaceAll('""', '').includes('"');
    const cells: string[] | undefined = staysOpen ? undefined : cellsOf(record);
    open = cells ? undefined : record;
    if (open && open.text.length > LIMITS.eventBytes) break;
    if (cells?.some((cell) => cell.trim())) yield { line: record.line, cells };
  }
  if (open) throw new LineError(open.line, OPEN_QUOTE);
  if (!cellsOf && firstLine) throw new LineError(firstLine, NO_HEADER);
}
