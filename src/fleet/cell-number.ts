import { DECIMAL, quoted } from "../../physics/formats/text.ts";

export type DecimalMark = "." | ",";

/** Spreadsheets separate by semicolons where the comma is the decimal mark. Tabs and bars imply nothing. */
export const IMPLIED_MARK: Record<string, DecimalMark> = { ",": ".", ";": "," };

const GROUPED = /^[+-]?[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
/** Only here could the mark be a decimal one or group thousands. */
const EITHER = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;

const isPlain = (text: string): boolean => DECIMAL.test(text.replace(",", "."));

/** The decimal mark that a file's numbers show. If they show none it is the `implied` one, and if both, unknown. */
export function decimalMarkOf(cells: string[], implied: DecimalMark | undefined): DecimalMark | undefined {
  const telling = cells.filter((cell) => isPlain(cell) && !EITHER.test(cell));
  const shown = ([".", ","] as const).filter((mark) => telling.some((cell) => cell.includes(mark)));
  return shown.length === 2 ? undefined : (shown[0] ?? implied);
}

/** The number in a spreadsheet's cell, or why it cannot be read. Either mark will do, except in 1,234 and 1.234. */
export function cellNumber(
  cell: string,
  fileMark: DecimalMark | undefined,
): number | { problem: string; isAmbiguous?: true } {
  const text = cell
    .replace("−", "-")
    .replace(/\s/g, " ")
    .replace(/^(±|\+\/-) ?/, "");
  const mark = EITHER.exec(text)?.[1];
  if (mark && mark !== fileMark) {
    const decimal = fileMark ? text.replace(mark, fileMark) : `${text}0`;
    return {
      problem: `"${cell}" could be read two ways: write ${text.replace(mark, "")} or ${decimal}`,
      isAmbiguous: true,
    };
  }
  if (isPlain(text)) return Number(text.replace(",", "."));
  const grouping = GROUPED.exec(text)?.[1];
  if (grouping) return Number(text.replaceAll(grouping, "").replace(",", "."));
  return { problem: `${quoted(cell)} is not a plain number, without words or a unit` };
}
