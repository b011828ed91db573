import { z } from "zod";
import { hasHeader, readTable } from "../../physics/formats/csv-table.ts";
import { convertUnit } from "../../policy/fleet/record/units.ts";
import { cellNumber, decimalMarkOf, IMPLIED_MARK } from "./cell-number.ts";
import { wordZodIssue } from "./error-wording.ts";
import { readText } from "./text-file.ts";
import { isWorkbook, readTableSheet } from "./workbook.ts";

const holdsNumber = (field: z.core.$ZodType): boolean =>
  (field instanceof z.ZodOptional ? field.unwrap() : field) instanceof z.ZodNumber;

/**
 * Validates a table as a spreadsheet exports it. Each row comes with its file and line. A number's unit is the one in
 * its field's metadata, or else the one in its row's `unit`.
 */
export function parseCsv<Row extends z.ZodObject>(
  path: string,
  text: string,
  schema: Row,
): { row: z.infer<Row>; where: string }[] {
  const { shape } = schema;
  const fields = Object.keys(shape);
  const needed = fields.filter((field) => !z.safeParse(shape[field], undefined).success);
  const { separator, headingUnits, rows } = readTable(path, text, fields, needed);
  const numeric = fields.filter((field) => holdsNumber(shape[field]));
  const mark = decimalMarkOf(
    rows.flatMap(({ cells }) => numeric.flatMap((field) => cells.get(field) ?? [])),
    IMPLIED_MARK[separator],
  );

  function numberIn(field: string, cell: string, rowUnit = ""): ReturnType<typeof cellNumber> {
    const unit: string = shape[field].meta()?.unit ?? rowUnit;
    const headed = headingUnits.get(field);
    if (unit && headed && convertUnit(1, headed, unit) !== 1)
      return { problem: `its heading says "${headed}", but its unit is "${unit}"` };
    // A spreadsheet may format the unit into the cell: "31 %".
    const hasUnit = /^\D/.test(unit) && cell.endsWith(unit);
    return cellNumber(hasUnit ? cell.slice(0, -unit.length).trim() : cell, mark);
  }

  return rows.map(({ cells, where }) => {
    const values = [...cells].map(([field, cell]) => {
      const value = numeric.includes(field) ? numberIn(field, cell, cells.get("unit")) : cell;
      if (typeof value === "object") throw new Error(`${where}: ${field}: ${value.problem}`);
      return [field, value];
    });
    const result = schema.safeParse(Object.fromEntries(values), { error: wordZodIssue });
    if (result.success) return { row: result.data, where };
    throw new Error(
      result.error.issues.map((issue) => `${where}: ${issue.path.join(".")}: ${issue.message}`).join("\n"),
    );
  });
}

/** Reads the one table in a CSV file or a workbook. */
export async function readCsv<Row extends z.ZodObject>(path: string, schema: Row) {
  if (!isWorkbook(path)) return parseCsv(path, await readText(path), schema);
  const sheet = await readTableSheet(path, ({ where, csv }) =>
    hasHeader(where, csv, Object.keys(schema.shape)),
  );
  return parseCsv(sheet.where, sheet.csv, schema);
}
