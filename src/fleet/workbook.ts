import { stringify } from "csv-stringify/sync";
import { strFromU8, strToU8, Unzip, UnzipInflate, zipSync } from "fflate";
import readXlsxFile from "read-excel-file/universal";
import { quoted } from "../../physics/formats/text.ts";
import { SECOND } from "../../physics/time.ts";
import { readInput } from "../input-file.ts";

const MAX_BYTES = 10e6;
const MAX_UNPACKED_BYTES = 20e6;
const MAX_PARTS = 1000;
/** Empty cells count too, as far as the last row and column that hold a value. */
const MAX_CELLS = 2e6;
/** Deflate packs at most a thousand to one, so a step of this size cannot go far past the limit. */
const STEP_BYTES = 4096;

const NOT_A_WORKBOOK = "not an .xlsx workbook, or one that is damaged or has a password";
const BUILT_IN_PERCENT_FORMATS = ["9", "10"];
const PLACE = /<(?:\w+:)?(?:row|c)\s[^<>]*?\br="([A-Z]*)(\d+)"[^<>]*?(\/?)>/g;
const CELL = /<c\s([^<>]*)>(<f\b[^<>]*(?:\/>|>[^<]*<\/f>))?(?:<v>([^<]*)<\/v>|<v ?\/>)?<\/c>/g;

/** One sheet, as Excel would export it. */
export interface Sheet {
  name: string;
  /** The file and the sheet, for messages. */
  where: string;
  csv: string;
}

export const isWorkbook = (path: string): boolean => /\.xls[xm]$/i.test(path);

/** The sheet that holds a workbook's one table. Beside it there may be a cover, notes or a chart. */
export async function readTableSheet(path: string, holdsTable: (sheet: Sheet) => boolean): Promise<Sheet> {
  const sheets = await readWorkbook(path);
  // A lone sheet goes to the table's reader, which can say what its header lacks.
  const [sheet, other] = sheets.length > 1 ? sheets.filter(holdsTable) : sheets;
  if (!sheet) throw new Error(`${path}: no sheet has the table's header row`);
  if (other)
    throw new Error(
      `${path}: the sheets ${quoted(sheet.name)} and ${quoted(other.name)} both hold a table. Keep one`,
    );
  return sheet;
}

/** The sheets of an Excel workbook that are not empty. A formula gives the value that was saved with it. */
export async function readWorkbook(path: string): Promise<Sheet[]> {
  const sheets = await readInput(path, MAX_BYTES, async (bytes) => {
    const parts = unpackXml(bytes);
    if (!parts.has("xl/workbook.xml")) throw new Error(NOT_A_WORKBOOK);
    if ([...parts.values()].reduce((sum, xml) => sum + countCells(xml), 0) > MAX_CELLS)
      throw new Error(`its sheets span more than the limit of ${MAX_CELLS} cells`);
    const percent = findPercentStyles(parts.get("xl/styles.xml") ?? "");
    const shown = [...parts].map(([name, xml]) => [name, strToU8(showAsExcelDoes(xml, percent))]);
    return readXlsxFile(zipSync(Object.fromEntries(shown), { level: 0 }).buffer as ArrayBuffer);
  });
  return sheets
    .filter(({ data }) => data.length > 0)
    .map(({ sheet, data }) => ({
      name: sheet,
      where: `${path}[${sheet}]`,
      csv: stringify(data.map((row) => row.map(formatCell))),
    }));
}

/** Counts the bytes as they come out, because the sizes that an archive declares can be false. */
function unpackXml(bytes: Uint8Array): Map<string, string> {
  const parts = new Map<string, Uint8Array[]>();
  let unpackedBytes = 0;
  const unzip = new Unzip((file) => {
    if (!/\.(xml|rels)$/.test(file.name)) return;
    const chunks: Uint8Array[] = [];
    parts.set(file.name, chunks);
    file.ondata = (error, chunk) => {
      if (error) throw error;
      chunks.push(chunk);
      unpackedBytes += chunk.length;
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += STEP_BYTES) {
    try {
      unzip.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
    } catch {
      throw new Error(NOT_A_WORKBOOK);
    }
    if (unpackedBytes > MAX_UNPACKED_BYTES || parts.size > MAX_PARTS)
      throw new Error(
        `unpacks to more than the limit of ${MAX_UNPACKED_BYTES / 1e6} MB or ${MAX_PARTS} parts`,
      );
  }
  return new Map([...parts].map(([name, chunks]) => [name, strFromU8(Buffer.concat(chunks))]));
}

/** The library fills in every cell above and left of a value, so one far corner could take all the memory. */
function countCells(xml: string): number {
  let [lastRow, rows, columns] = [0, 0, 0];
  for (const [, letters = "", row, isEmpty] of xml.matchAll(PLACE)) {
    lastRow = Math.max(lastRow, Number(row));
    if (!letters || isEmpty) continue;
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, column)];
  }
  return Math.max(lastRow, rows * columns);
}

const findAttribute = (tag: string, name: string): string =>
  new RegExp(`(?:^|\\s)${name}="([^"]*)"`).exec(tag)?.[1] ?? "";

/** The numbers of the cell styles that show 0.05 as 5%. */
function findPercentStyles(styles: string): Set<string> {
  const custom = (styles.match(/<numFmt\s[^<>]*>/g) ?? [])
    .filter((tag) => /%/.test(findAttribute(tag, "formatCode").replace(/&quot;.*?&quot;|\\./g, "")))
    .map((tag) => findAttribute(tag, "numFmtId"));
  const formats = new Set([...BUILT_IN_PERCENT_FORMATS, ...custom]);
  const cellStyles = styles.split(/<\/?cellXfs\b/)[1]?.match(/<xf\b[^<>]*>/g) ?? [];
  return new Set(
    cellStyles.flatMap((tag, index) => (formats.has(findAttribute(tag, "numFmtId")) ? [String(index)] : [])),
  );
}

/** The library gives 5% as 0.05, and #REF! or a formula with no saved value as empty. Each would be misread. */
function showAsExcelDoes(xml: string, percentStyles: Set<string>): string {
  return xml.replace(CELL, (cell, attributes: string, formula?: string, value?: string) => {
    const type = findAttribute(attributes, "t") || "n";
    const asText = (text: string) => `<c r="${findAttribute(attributes, "r")}" t="str"><v>${text}</v></c>`;
    if (type === "e") return asText(value ?? "#VALUE!");
    if (type !== "n") return cell;
    if (!value) return formula ? asText("#NOT CALCULATED") : cell;
    return percentStyles.has(findAttribute(attributes, "s"))
      ? asText(`${formatCell(Number(value) * 100)}%`)
      : cell;
  });
}

/** Excel keeps a time as a fraction of a day, and the library rounds it down: 04:10:00 can come as 04:09:59.999. */
function formatDate(date: Date): string {
  const next = date.getTime() + 1;
  return (next % SECOND === 0 ? new Date(next) : date).toJSON() ?? "";
}

/** Excel shows 15 digits. A cell keeps to one line, so that a line's number is its row's. */
function formatCell(cell: unknown): string {
  if (typeof cell === "number") return String(Number(cell.toPrecision(15)));
  return cell instanceof Date ? formatDate(cell) : String(cell ?? "").replace(/\s+/g, " ");
}
