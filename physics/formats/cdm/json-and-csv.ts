import { type JSONPath, printParseErrorCode, visit } from "jsonc-parser";
import { type CsvHeader, visitCsvRows, withDecimalPoint } from "../keyword-csv.ts";
import { addFlatField, CdmError, openMessage, type RawCdm } from "./fields.ts";

const MAX_DEPTH = 8;
const NOT_FLAT = "expected Space-Track's or TraCSS's JSON: one flat object, or an array of them";
/** TraCSS lists its messages under `tracssCdms`, and Space-Track under `data` when asked for metadata. */
const LIST_KEY = /"(tracssCdms|data)"\s*:\s*\[/i;
const BETWEEN_OBJECTS = /\}(?=[ \t]*[\r\n]\s*\{)/g;

/**
 * Splits JSON into its messages. `JSON.parse` would lose the line numbers and hide a repeated key,
 * so this visits the tokens.
 */
export function splitJson(given: string): RawCdm[] {
  const isObject = given.trimStart().startsWith("{");
  const listKey = isObject ? LIST_KEY.exec(given)?.[1] : undefined;
  // A stream has an object on each line, which is an array but for the punctuation.
  const text = isObject && !listKey ? `[${given.replace(BETWEEN_OBJECTS, "},")}\n]` : given;
  const isMessage = (path: JSONPath) =>
    listKey ? path.length === 2 && path[0] === listKey : path.length === 1;
  const messages: RawCdm[] = [];
  let open: { message: RawCdm; start: number; depth: number } | undefined;
  let depth = 0;
  let key = "";
  /** The values so far of a key that has a list of them. */
  let listed: unknown[] | undefined;

  function descend(row: number): void {
    if (++depth > MAX_DEPTH) throw new CdmError(NOT_FLAT, { line: row + 1 });
  }

  visit(
    text,
    {
      onError(code, _offset, _length, row) {
        throw new CdmError(`the JSON is damaged or cut short (${printParseErrorCode(code)})`, {
          line: row + 1,
        });
      },
      onArrayBegin(_offset, _length, row, _column, path) {
        if (isMessage(path())) throw new CdmError(NOT_FLAT, { line: row + 1 });
        if (open?.depth === depth) listed = [];
        descend(row);
      },
      onArrayEnd(_offset, _length, row) {
        if (open?.depth !== --depth) return;
        addFlatField(open.message, { key, value: listed?.join(" ") ?? "", line: row + 1 });
        listed = undefined;
      },
      onObjectBegin(start, _length, row, _column, path) {
        descend(row);
        if (isMessage(path())) open = { message: openMessage(messages, row + 1), start, depth };
      },
      onObjectProperty(name) {
        if (open?.depth === depth) key = name.toUpperCase();
      },
      onLiteralValue(value, _offset, _length, row, _column, path) {
        if (open?.depth === depth)
          addFlatField(open.message, { key, value: String(value ?? ""), line: row + 1 });
        else if (listed) listed.push(value);
        else if (!open && isMessage(path())) throw new CdmError(NOT_FLAT, { line: row + 1 });
      },
      onObjectEnd(offset) {
        if (open?.depth === depth) {
          open.message.text = text.slice(open.start, offset + 1);
          open = undefined;
        }
        depth--;
      },
    },
    { allowTrailingComma: true },
  );
  return messages;
}

/** Splits CSV into its messages, one a row. A row means nothing without its header, so its source is kept as JSON. */
export function splitCsv(text: string, header: CsvHeader): RawCdm[] {
  const messages: RawCdm[] = [];
  try {
    visitCsvRows(text, header, ({ line, cells, problem }) => {
      if (problem) throw new CdmError(`the row is damaged or cut short: ${problem}`, { line });
      const message = openMessage(messages, line);
      // Where semicolons separate the cells, a spreadsheet writes decimal commas.
      const hasCommas = header.delimiter === ";" && cells.some(([, cell]) => withDecimalPoint(cell) !== cell);
      const grouped = hasCommas && cells.find(([, cell]) => /^-?[1-9]\d{0,2}\.\d{3}$/.test(cell));
      if (grouped)
        throw new CdmError(`could be read two ways among decimal commas: ${grouped[1]}`, {
          field: grouped[0],
          line,
        });
      const fields = cells
        .filter(([key]) => /^\w+$/.test(key))
        .map(([key, cell]) => [key, hasCommas ? withDecimalPoint(cell) : cell] as const);
      for (const [key, value] of fields) addFlatField(message, { key, value, line });
      message.text = JSON.stringify(Object.fromEntries(fields));
    });
  } catch (error) {
    if (error instanceof CdmError) throw error;
    throw new CdmError(`the CSV is damaged or cut short: ${(error as Error).message.slice(0, 100)}`);
  }
  return messages;
}
