import { parse } from "csv-parse/sync";

export const SEPARATORS = [",", ";", "\t", "|"];
/** How far down the header may be. */
export const TITLE_ROWS = 20;
const MAX_ROWS = 5000;
const MAX_COLUMNS = 16_384;
/** Empty lines count too. */
const MAX_LINES = 50_000;
export const EMPTY_CELL = /^([-–—]|n\/a)?$/i;
export const BRACKETED = /[([]([^()[\]]*)[)\]]/;

/** Other headings that teams give a column. */
const ALIASES = new Map(
  Object.entries({
    value: "measured",
    actual: "measured",
    measurement: "measured",
    measuredvalue: "measured",
    units: "unit",
    minimum: "min",
    maximum: "max",
    partid: "part",
    requirementid: "requirement",
    testid: "test",
    minutes: "minute",
    timemin: "minute",
    timeminutes: "minute",
    opstold: "operationstold",
    groundstation: "station",
    site: "station",
    aos: "from",
    start: "from",
    starttime: "from",
    los: "to",
    end: "to",
    endtime: "to",
    stop: "to",
    satellite: "vehicle",
    spacecraft: "vehicle",
    contactstatus: "status",
    tz: "timezone",
  }),
);

/** What people put in a heading's brackets, beside a unit or instead of one. */
const NO_UNIT = /±|\+\/?-|as[- ]built|measured|nominal|actual|,/gi;

/** The text of a table, under the names of the fields that were looked for. */
interface Table {
  separator: string;
  /** What each heading gives in brackets, as in "Battery SoC (%)". */
  headingUnits: Map<string, string>;
  /** Empty cells are left out. */
  rows: { cells: Map<string, string>; where: string }[];
}

interface Line {
  cells: string[];
  number: number;
}

/** A cell as its writer meant it: without stray spaces, or the apostrophe that keeps text from being a formula. */
const tidyText = (cell: string): string =>
  cell
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^'(?=[=+\-@＝＋－＠])/, "");

export function linesOf(
  path: string,
  text: string,
  options: { delimiter: string; to: number; skip_records_with_error?: true },
): Line[] {
  const lines: Line[] = [];
  try {
    parse(text, {
      ...options,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      skip_records_with_empty_values: true,
      on_record: (cells, { lines: number }) => {
        if (cells.length > MAX_COLUMNS) throw new Error(`more than the limit of ${MAX_COLUMNS} columns`);
        lines.push({ cells: cells.map(tidyText), number });
        return cells;
      },
    });
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message.slice(0, 200)}`);
  }
  return lines;
}

const bare = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The field that a heading stands for. A column that is no field is the team's own business. */
export function fieldOf(heading: string, fields: string[]): string | undefined {
  const names = [bare(heading.replace(BRACKETED, "")).replace(/utc$/, ""), bare(heading)].flatMap((name) => [
    name,
    ALIASES.get(name),
  ]);
  return fields.find((field) => names.includes(bare(field)));
}

/** Finds the separator and the header together: the first line that names the most fields. */
function findLikeliestHeader(path: string, text: string, fields: string[]) {
  if (text.split(/\r\n?|\n/, MAX_LINES + 1).length > MAX_LINES)
    throw new Error(
      `${path}: more than the limit of ${MAX_ROWS} rows, or ${MAX_LINES} lines with the empty ones`,
    );
  const [best] = SEPARATORS.flatMap((delimiter) =>
    linesOf(path, text, { delimiter, to: TITLE_ROWS, skip_records_with_error: true }).map((line) => {
      const columns = line.cells.map((heading) => fieldOf(heading, fields));
      return { separator: delimiter, line, columns, known: columns.filter((field) => field !== undefined) };
    }),
  ).sort((a, b) => b.known.length - a.known.length);
  return best;
}

/** Whether a line near the top names two or more of these fields. */
export const hasHeader = (path: string, text: string, fields: string[]): boolean =>
  (findLikeliestHeader(path, text, fields)?.known.length ?? 0) >= 2;

function headerOf(path: string, text: string, fields: string[], needed: string[]) {
  const best = findLikeliestHeader(path, text, fields);
  if (!best || best.known.length === 0) throw new Error(`${path}: no header row with ${needed.join(", ")}`);
  const where = `${path}:${best.line.number}`;
  const missing = needed.filter((field) => !best.known.includes(field));
  if (missing.length > 0) throw new Error(`${where}: the header has no column ${missing.join(", ")}`);
  const twice = best.known.find((field, index) => best.known.indexOf(field) !== index);
  if (twice) throw new Error(`${where}: two columns are headed ${twice}`);
  return best;
}

/** Finds a table of these fields in a spreadsheet's export. */
export function readTable(path: string, text: string, fields: string[], needed: string[]): Table {
  const { separator, line: header, columns } = headerOf(path, text, fields, needed);
  const byField = (cells: string[]) =>
    new Map(
      cells.flatMap((cell, index) => {
        const field = columns[index];
        return field === undefined || EMPTY_CELL.test(cell) ? [] : [[field, cell]];
      }),
    );
  const lines = linesOf(path, text, { delimiter: separator, to: TITLE_ROWS + MAX_ROWS + 1 }).filter(
    ({ number }) => number > header.number,
  );
  if (lines.length > MAX_ROWS) throw new Error(`${path}: more than the limit of ${MAX_ROWS} rows`);
  const rows = lines
    .filter(({ cells }) => cells.join() !== header.cells.join())
    .map(({ cells, number }) => {
      const where = `${path}:${number}`;
      // A cell that was split in two moves the rest of its row under the wrong headings.
      if (cells.slice(header.cells.findLastIndex(Boolean) + 1).some(Boolean))
        throw new Error(
          `${where}: more cells than the header has. Put quotes round a cell that holds "${separator}", and give each column a heading`,
        );
      return { cells: byField(cells), where };
    });
  const headingUnits = byField(
    header.cells.map((heading) => BRACKETED.exec(heading)?.[1]?.replace(NO_UNIT, "").trim() ?? ""),
  );
  return { separator, headingUnits, rows };
}
