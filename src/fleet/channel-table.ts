import {
  BRACKETED,
  EMPTY_CELL,
  fieldOf,
  linesOf,
  SEPARATORS,
  TITLE_ROWS,
} from "../../physics/formats/csv-table.ts";
import { quoted } from "../../physics/formats/text.ts";
import type { Series } from "../../physics/telemetry/series.ts";
import { type Instant, MINUTE } from "../../physics/time.ts";
import { TIME_EXAMPLE } from "../../policy/fleet/fields.ts";
import { readTime } from "../../policy/fleet/read-time.ts";
import { readInputLines } from "../input-file.ts";
import { cellNumber, type DecimalMark, decimalMarkOf, IMPLIED_MARK } from "./cell-number.ts";
import { FLAG_WORDS } from "./telemetry.ts";
import { NOT_UTF8 } from "./text-file.ts";
import { isWorkbook, readTableSheet, type Sheet } from "./workbook.ts";

const MAX_BYTES = 500_000_000;
const MAX_CELLS = 50_000_000;
const MAX_ROWS = 3_000_000;
/** The header and the decimal mark are looked for in this many lines. */
const OPENING_LINES = 200;
const CLOCKS = ["minute", "time"];
const NO_SAMPLE = /^(#n\/a|na|nan|null|[+-]?inf(inity)?)$/i;
/** Seconds since 1970 reach this in the year 5138, and milliseconds passed it in 1973. */
const LEAST_EPOCH_MS = 1e11;
const LEAST_EPOCH_S = 1e8;

/** A table of telemetry in which every column but the clock is a channel. */
export interface ChannelTable {
  fields: string[];
  /** Columns that hold words and no number, such as notes. */
  textFields: string[];
  /** What counts as minute 0: the first time, or 0 in a table of minutes. */
  origin: Instant;
  /** Samples are kept packed, and become a series only when asked for. An empty cell is NaN. */
  readSeries(field: string): Series;
}

interface Line {
  text: string;
  number: number;
}

interface Layout {
  header: Line;
  separator: string;
  headings: string[];
  clock: number;
  inMinutes: boolean;
  /** The columns that are channels. */
  columns: number[];
  mark: DecimalMark | undefined;
}

/** Splitting is quicker than the CSV parser, which sees only the lines that have quotes. */
const splitCells = (path: string, text: string, delimiter: string): string[] =>
  text.includes('"')
    ? (linesOf(path, text, { delimiter, to: 1, skip_records_with_error: true })[0]?.cells ?? [text])
    : text.split(delimiter);

/** The first line that names a clock and a channel. */
function findHeader(path: string, opening: Line[]) {
  const candidates = opening.slice(0, TITLE_ROWS).flatMap((header) =>
    SEPARATORS.map((separator) => {
      const headings = splitCells(path, header.text, separator).map((heading) => heading.trim());
      return { header, separator, headings, clocks: headings.map((heading) => fieldOf(heading, CLOCKS)) };
    }),
  );
  return candidates.find(
    ({ headings, clocks }) => clocks.some(Boolean) && headings.some((heading, at) => heading && !clocks[at]),
  );
}

function holdsChannels({ where, csv }: Sheet): boolean {
  const opening = csv.split("\n", TITLE_ROWS).map((text, index) => ({ text, number: index + 1 }));
  return findHeader(where, opening) !== undefined;
}

function findLayout(path: string, opening: Line[]): Layout {
  const best = findHeader(path, opening);
  if (!best) throw new Error(`${path}: no header row with minute or time, and a channel`);
  const { header, separator, headings, clocks } = best;
  const where = `${path}:${header.number}`;
  const names = headings.map((heading, at) => clocks[at] ?? heading).filter(Boolean);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw new Error(`${where}: two columns are headed ${quoted(twice)}`);

  const clock = clocks.includes("minute") ? clocks.indexOf("minute") : clocks.indexOf("time");
  const unit = BRACKETED.exec(headings[clock] ?? "")?.[1] ?? "";
  const inMinutes = clocks[clock] === "minute" || /^min/i.test(unit);
  if (inMinutes && !/^(min|$)/i.test(unit)) throw new Error(`${where}: minute is headed ${quoted(unit)}`);
  const cells = opening
    .filter(({ number }) => number > header.number)
    .flatMap(({ text }) => splitCells(path, text, separator).map((cell) => cell.trim()));
  const columns = headings.flatMap((heading, at) => (heading && !clocks[at] ? [at] : []));
  const mark = decimalMarkOf(cells, IMPLIED_MARK[separator]);
  return { header, separator, headings, clock, inMinutes, columns, mark };
}

function readValue(cell: string, mark: DecimalMark | undefined): ReturnType<typeof cellNumber> {
  const plain = mark === "." ? Number(cell) : Number.NaN;
  // `Number` also gives 0 for an empty cell.
  if (Number.isFinite(plain) && (plain !== 0 || cell.includes("0"))) return plain;
  const text = cell.trim();
  if (EMPTY_CELL.test(text) || NO_SAMPLE.test(text)) return Number.NaN;
  if (FLAG_WORDS.truthy.includes(text.toLowerCase())) return 1;
  if (FLAG_WORDS.falsy.includes(text.toLowerCase())) return 0;
  return cellNumber(text, mark);
}

function readClock(cell: string, { inMinutes, mark }: Layout, where: string): Instant {
  const number = cellNumber(cell.trim(), mark);
  if (inMinutes) {
    if (typeof number === "object") throw new Error(`${where}: minute: ${number.problem}`);
    if (!Number.isFinite(number * MINUTE)) throw new Error(`${where}: minute: ${quoted(cell)} is too large`);
    return number * MINUTE;
  }
  if (typeof number === "number" && number >= LEAST_EPOCH_S && number < 1000 * LEAST_EPOCH_MS)
    return number < LEAST_EPOCH_MS ? number * 1000 : number;
  const time = readTime(cell, "utc");
  if (!time)
    throw new Error(`${where}: time: ${TIME_EXAMPLE}, not ${quoted(cell)}. For minutes, head it minute`);
  return time.toMillis();
}

/** Gathers a table's rows as they are read. */
function startTable(path: string, layout: Layout) {
  const { header, separator, headings, clock, columns, mark } = layout;
  const width = headings.findLastIndex(Boolean) + 1;
  const fields = columns.map((column) => headings[column] ?? "");
  const rows = new Map<Instant, Float64Array>();
  /** Each channel's first cell that is not a number. It is an error unless the column has no numbers at all. */
  const problems = new Map<number, string>();

  function addRow({ text, number }: Line): void {
    if (number <= header.number || text === header.text) return;
    const where = `${path}:${number}`;
    const cells = splitCells(path, text, separator);
    if (cells.slice(width).some((cell) => cell.trim()))
      throw new Error(
        `${where}: more cells than the header has. Put quotes round a cell that holds "${separator}", and give each column a heading`,
      );
    const at = readClock(cells[clock] ?? "", layout, where);
    const row = rows.get(at) ?? new Float64Array(columns.length).fill(Number.NaN);
    rows.set(at, row);
    if (rows.size > MAX_ROWS || rows.size * columns.length > MAX_CELLS)
      throw new Error(`${path}: more than the limit of ${MAX_ROWS} rows or ${MAX_CELLS} cells`);
    columns.forEach((column, index) => {
      const value = readValue(cells[column] ?? "", mark);
      if (typeof value === "object") {
        const describe = () => `${where}: ${quoted(fields[index] ?? "")}: ${value.problem}`;
        // A column of nothing but "2,400" is no column of words.
        if (value.isAmbiguous) throw new Error(describe());
        if (!problems.has(index)) problems.set(index, describe());
      } else if (Number.isNaN(row[index])) row[index] = value;
      else if (row[index] !== value && !Number.isNaN(value))
        throw new Error(
          `${where}: this time is there twice, with different values of ${quoted(fields[index] ?? "")}`,
        );
    });
  }

  function finish(): ChannelTable {
    const sorted = [...rows].map(([at, values]) => ({ at, values })).sort((a, b) => a.at - b.at);
    const [first] = sorted;
    if (!first) throw new Error(`${path}: no rows under the header`);
    for (const [index, problem] of problems)
      if (sorted.some(({ values }) => !Number.isNaN(values[index]))) throw new Error(problem);
    return {
      fields,
      textFields: fields.filter((_, index) => problems.has(index)),
      origin: layout.inMinutes ? 0 : first.at,
      readSeries(field) {
        const index = fields.indexOf(field);
        return sorted.map(({ at, values }) => ({ at, value: values[index] ?? Number.NaN }));
      },
    };
  }
  return { addRow, finish };
}

/** The lines that hold something, from a CSV file or a workbook. */
async function* readLines(path: string): AsyncGenerator<Line> {
  const texts = isWorkbook(path)
    ? (await readTableSheet(path, holdsChannels)).csv.split("\n")
    : readInputLines(path, MAX_BYTES);
  let number = 0;
  for await (const text of texts) {
    number++;
    if (text.includes("\uFFFD") || text.includes("\0")) throw new Error(`${path}: ${NOT_UTF8}`);
    if (/[^\s,;|"]/.test(text)) yield { text: text.replace(/^\uFEFF/, ""), number };
  }
}

/** Reads a table of `minute` or `time` and any channels, a line at a time. Rows may be in any order. */
export async function readChannelTable(path: string): Promise<ChannelTable> {
  const opening: Line[] = [];
  function start() {
    const started = startTable(path, findLayout(path, opening));
    opening.forEach(started.addRow);
    return started;
  }
  let table: ReturnType<typeof startTable> | undefined;
  for await (const line of readLines(path)) {
    if (table) table.addRow(line);
    else if (opening.push(line) === OPENING_LINES) table = start();
  }
  return (table ?? start()).finish();
}
