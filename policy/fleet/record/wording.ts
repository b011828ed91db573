import { figure, withUnit } from "../as-built.ts";
import { type BuildRecord, type Nonconformance, type Requirement, rowWithId } from "./tables.ts";

const LONGEST_SUMMARY = 120;

function drawn({ nominal, tolerance, min, max }: Requirement): string | undefined {
  if (nominal !== undefined) return `${figure(nominal)}${tolerance ? ` ± ${figure(tolerance)}` : ""}`;
  if (min !== undefined)
    return max === undefined ? `at least ${figure(min)}` : `${figure(min)} to ${figure(max)}`;
  return max === undefined ? undefined : `at most ${figure(max)}`;
}

/** "wall thickness 1.1 mm, drawing 1.2 to 1.4", if the nonconformance has a value. */
export function describeDeparture(record: BuildRecord, defect: Nonconformance): string | undefined {
  const requirement = rowWithId(record.requirements, defect.requirement);
  if (!requirement || defect.measured === undefined) return undefined;
  const where = { flight: "", qualification: " on the qualification unit", "in orbit": " in orbit" }[
    defect.article
  ];
  const drawing = drawn(requirement);
  const against = drawing ? `, drawing ${drawing}` : "";
  return `${requirement.quantity} ${withUnit(defect.measured, defect.unit)}${where}${against}`;
}

export const shorten = (text: string): string =>
  text.length > LONGEST_SUMMARY ? `${text.slice(0, LONGEST_SUMMARY - 1)}…` : text;

/** A nonconformance in one short line, led by its id. */
export const citeNonconformance = (record: BuildRecord, defect: Nonconformance): string =>
  `${defect.id}: ${describeDeparture(record, defect) ?? shorten(defect.summary)}`;
