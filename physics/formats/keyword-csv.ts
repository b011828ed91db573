import { parse } from "csv-parse/sync";
import { splitLines } from "./text.ts";

/** How far into a file its header may be. */
const HEADER_WITHIN = 20_000;
const MAX_ROW_CHARACTERS = 100_000;
const MAX_ROWS = 500_000;
/** The parser builds an error for each row of another length, which is slow. */
const MAX_UNEVEN_ROWS = 20_000;

/** Where a table of CCSDS keywords starts, and what separates its cells. */
export interface CsvHeader {
  /** The column by which the header is known. */
  keyword: string;
  delimiter: string;
  line: number;
}

interface CsvRow {
  line: number;
  /** Each heading in capitals, with its cell. */
  cells: [string, string][];
  /** Why the cells cannot be trusted. */
  problem?: string;
}

/** The header that has one of these keywords for a column, under any title rows. */
export function findCsvHeader(text: string, keywords: string[]): CsvHeader | undefined {
  const name = `(${keywords.join("|")})`;
  const pattern = new RegExp(`\\b${name}"? *([,;\\t|])|([,;\\t|]) *"?${name}\\b`, "i");
  const found = pattern.exec(text.slice(0, HEADER_WITHIN));
  if (!found) return undefined;
  return {
    keyword: (found[1] ?? found[4] ?? "").toUpperCase(),
    delimiter: found[2] ?? found[3] ?? ",",
    line: text.slice(0, found.index).split(/\r\n?|\n/).length,
  };
}

/** Hands over each row that is neither empty nor a header. A later header names the rows after it. */
export function visitCsvRows(text: string, header: CsvHeader, take: (row: CsvRow) => void): void {
  // The parser's own limit on a row does not count its separators.
  for (const line of splitLines(text)) {
    if (line.text.length > MAX_ROW_CHARACTERS)
      throw new Error(`line ${line.number} is longer than the limit of ${MAX_ROW_CHARACTERS} characters`);
    if (line.number > MAX_ROWS) throw new Error(`more than the limit of ${MAX_ROWS} rows`);
  }
  let names: string[] = [];
  let uneven = 0;
  parse(text, {
    delimiter: header.delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    from_line: header.line,
    max_record_size: MAX_ROW_CHARACTERS,
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    trim: true,
    on_record: (cells, { lines: line }) => {
      if (cells.length !== names.length && ++uneven > MAX_UNEVEN_ROWS)
        throw new Error(`more than ${MAX_UNEVEN_ROWS} rows do not have the header's columns`);
      if (cells.some((cell) => cell.toUpperCase() === header.keyword)) {
        names = cells.map((cell) => cell.toUpperCase());
      } else if (cells.some(Boolean)) {
        // A row that was cut short, or split at a comma in a name, has plausible numbers under the wrong names.
        const isWhole =
          cells.length > names.findLastIndex(Boolean) && !cells.slice(names.length).some(Boolean);
        take({
          line,
          cells: names.map((name, column) => [name, cells[column] ?? ""]),
          ...(!isWhole && { problem: `it has ${cells.length} columns, not ${names.length}` }),
        });
      }
      return null;
    },
  });
}

export const withDecimalPoint = (cell: string): string =>
  cell.replace(/^([+-]?\d*),(\d+(?:e[+-]?\d+)?)$/i, "$1.$2");
