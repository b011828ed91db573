import type { BuildRecord, TableName } from "./tables.ts";
import { convertUnit } from "./units.ts";

/** The rows as they were read, and where each came from. */
type Located = { [Name in TableName]: { row: BuildRecord[Name][number]; where: string }[] };

type Valued = BuildRecord["measurements" | "nonconformances"][number];

function uniqueRows<Row extends { id: string }>(rows: { row: Row; where: string }[]): Row[] {
  const seen = new Map<string, string>();
  for (const { row, where } of rows) {
    const earlier = seen.get(row.id.toLowerCase());
    if (earlier) throw new Error(`${where}: the id ${row.id} is already used at ${earlier}`);
    seen.set(row.id.toLowerCase(), where);
  }
  return rows.map(({ row }) => row);
}

/** Joins a record's tables, and puts each value in the unit of its requirement. Throws at the first bad row. */
export function validateRecord(tables: Located): BuildRecord {
  const requirements = uniqueRows(tables.requirements);
  const byId = new Map(requirements.map((requirement) => [requirement.id.toLowerCase(), requirement]));

  function joined<Row extends Valued>({ row, where }: { row: Row; where: string }) {
    if (row.requirement === undefined) return { row, where };
    const requirement = byId.get(row.requirement.toLowerCase());
    if (!requirement) throw new Error(`${where}: no requirement has the id ${row.requirement}`);
    const { id, unit } = requirement;
    if (row.measured === undefined) return { row: { ...row, requirement: id }, where };
    const measured = convertUnit(row.measured, row.unit, unit);
    if (measured === undefined) {
      const given = row.unit ? `"${row.unit}" cannot be converted` : "the unit is missing";
      throw new Error(`${where}: ${given}: ${id} is in ${unit ? `"${unit}"` : "no unit"}`);
    }
    return { row: { ...row, requirement: id, measured, unit }, where };
  }

  return {
    parts: uniqueRows(tables.parts),
    requirements,
    tests: uniqueRows(tables.tests),
    measurements: uniqueRows(tables.measurements.map(joined)),
    nonconformances: uniqueRows(tables.nonconformances.map(joined)),
  };
}
