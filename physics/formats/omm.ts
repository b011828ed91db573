import { collect, type ElementFile, EntryError, elementSetOf, epochIn, leaveOut } from "./element-set.ts";
import { JsonLimitError, parseJson } from "./json.ts";
import { type CsvHeader, visitCsvRows, withDecimalPoint } from "./keyword-csv.ts";
import { quoted, splitLines } from "./text.ts";
import { visitXml } from "./xml.ts";

const MAX_FIELDS = 1000;

/** The only unit that CCSDS 502.0 allows for each element. */
const UNITS = new Map([
  ["MEAN_MOTION", /^rev\/d(ay)?$/i],
  ["ECCENTRICITY", /^(n\/a|-)$/i],
  ["INCLINATION", /^deg$/i],
  ["RA_OF_ASC_NODE", /^deg$/i],
  ["ARG_OF_PERICENTER", /^deg$/i],
  ["MEAN_ANOMALY", /^deg$/i],
  ["BSTAR", /^1\/\[?(er|earth ?radi(i|us))\]?$/i],
]);

/** One keyword of an OMM, in capitals, with its value. */
type Keyword = [name: string, value: string, unit?: string];

/** OMMs as CelesTrak and Space-Track write them in JSON: flat objects, alone or in an array. */
export function readOmmJson(text: string): ElementFile {
  const entries: ElementFile = { sets: [], leftOut: [] };
  for (const [index, entry] of [readJson(text)].flat().entries()) {
    const pairs = typeof entry === "object" && !Array.isArray(entry) ? Object.entries(entry ?? {}) : [];
    add(
      entries,
      `entry ${index + 1}`,
      pairs.map(([name, value]) => [name.toUpperCase(), textOf(value)]),
    );
  }
  return entries;
}

/** OMMs in CSV, one a row under a header, also as a spreadsheet saves them. */
export function readOmmCsv(text: string, header: CsvHeader): ElementFile {
  const entries: ElementFile = { sets: [], leftOut: [] };
  visitCsvRows(text, header, ({ line, cells, problem }) => {
    if (problem) return leaveOut(entries, { where: `line ${line}`, reason: problem });
    // No element reaches a thousand, so a comma in one can only be a decimal comma.
    add(
      entries,
      `line ${line}`,
      cells.map(([name, cell]) => [name, withDecimalPoint(cell)]),
    );
  });
  return entries;
}

/** OMMs as `KEYWORD = value [unit]`, one after another. */
export function readOmmKvn(text: string): ElementFile {
  const entries: ElementFile = { sets: [], leftOut: [] };
  let open: { line: number; keywords: Keyword[] } | undefined;
  const close = () => open && add(entries, `line ${open.line}`, open.keywords);
  for (const line of splitLines(text)) {
    const equals = line.text.indexOf("=");
    if (equals < 1 || /^COMMENT\b/i.test(line.text)) continue;
    const name = line.text.slice(0, equals).trim().toUpperCase();
    if (name === "CCSDS_OMM_VERS") {
      close();
      open = undefined;
    }
    open ??= { line: line.number, keywords: [] };
    const value = line.text.slice(equals + 1).trim();
    // A name can end in brackets too.
    const bracket = UNITS.has(name) && value.endsWith("]") ? value.indexOf("[") : -1;
    addKeyword(
      open,
      bracket < 0 ? [name, value] : [name, value.slice(0, bracket).trim(), value.slice(bracket + 1, -1)],
    );
  }
  close();
  return entries;
}

/** OMMs in XML: one `<omm>`, or several in a wrapper such as `<ndm>`. */
export function readOmmXml(text: string): ElementFile {
  const entries: ElementFile = { sets: [], leftOut: [] };
  let message: { line: number; keywords: Keyword[] } | undefined;
  visitXml(text, {
    makeError: (problem, line) => new Error(`line ${line}: ${problem}`),
    allowsDoctype: true,
    open({ key, line }) {
      if (key === "OMM") message = { line, keywords: [] };
    },
    close({ key, value, attributes }) {
      if (message && key === "OMM") {
        add(entries, `line ${message.line}`, message.keywords);
        message = undefined;
      } else if (message && value !== undefined) addKeyword(message, [key, value, attributes.units]);
    },
  });
  return entries;
}

function addKeyword({ line, keywords }: { line: number; keywords: Keyword[] }, keyword: Keyword): void {
  if (keywords.push(keyword) > MAX_FIELDS)
    throw new Error(`line ${line}: an OMM has more than the limit of ${MAX_FIELDS} fields`);
}

function add(entries: ElementFile, where: string, keywords: Keyword[]): void {
  const fields: Record<string, string> = Object.fromEntries(keywords);
  collect(entries, where, fields.NORAD_CAT_ID ?? "", (id) => {
    for (const [name, value, unit] of keywords) {
      const allowed = UNITS.get(name);
      if (allowed && unit && !allowed.test(unit.trim()))
        throw new EntryError(`${name} is in ${quoted(unit)}`);
      if (allowed && fields[name] !== value)
        throw new EntryError(`${name} is given twice with different values`);
    }
    return elementSetOf(id, epochIn(fields), fields);
  });
}

const textOf = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? String(value).trim() : "";

function readJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof JsonLimitError) throw error;
    throw new Error(`it is not valid JSON: ${(error as Error).message.replace(/[\s\p{C}]+/gu, " ")}`);
  }
}
