import { z } from "zod";
import { line, positive } from "./fields.ts";
import { drawnValue, flownValue, type Worse } from "./record/measured.ts";
import { type BuildRecord, type Requirement, rowWithId } from "./record/tables.ts";
import { convertUnit } from "./record/units.ts";

const valueUnder = (measured: z.ZodNumber) =>
  z
    .strictObject({
      drawing: positive,
      tolerance: z.number().min(0).optional(),
      measured: measured.optional(),
      record: line.optional(),
      /** Its place in the build record, if it has one. */
      requirement: line.optional(),
      part: line.optional(),
    })
    .refine((value) => value.measured === undefined || value.record !== undefined, {
      path: ["record"],
      error: "a measured value must name the record that it came from",
    });

/** A quantity as drawn and, where somebody measured it, as built. */
export type AsBuilt = z.infer<ReturnType<typeof valueUnder>>;

/** What a model needs a quantity to be. */
interface Wanted {
  unit: string;
  worse: Worse;
  mayBeZero?: boolean;
  /** Which of a requirement's figures stands for the drawing, if not the usual one. */
  readDrawn?: (requirement: Requirement) => { drawing?: number; tolerance?: number };
}

/** A requirement's quantity from the build record, or what is wrong with it. */
export function lookUpAsBuilt(
  record: BuildRecord,
  id: string,
  { unit, worse, readDrawn = drawnValue }: Wanted,
): AsBuilt | string {
  const requirement = rowWithId(record.requirements, id);
  if (!requirement) return `expected a number or a requirement's id, and the build record has no "${id}"`;
  const scale = convertUnit(1, requirement.unit, unit);
  if (scale === undefined) return `${id} is in "${requirement.unit}", which cannot be converted to ${unit}`;
  const scaled = (value: number) => Number((value * scale).toPrecision(10));
  const { drawing, tolerance } = readDrawn(requirement);
  if (drawing === undefined) return `${id} has no nominal value, min or max`;
  const flown = flownValue(record, requirement, worse);
  return {
    drawing: scaled(drawing),
    tolerance: tolerance && scaled(tolerance),
    ...(flown && { measured: scaled(flown.measured), record: flown.record }),
    requirement: requirement.id,
    part: requirement.part,
  };
}

/** A requirement's id, which is looked up in the record; a bare number, which is the drawing's; or the value in full. */
export const asBuilt = (record: BuildRecord, wanted: Wanted) =>
  z.preprocess(
    (value, context) => {
      if (typeof value === "number") return { drawing: value };
      if (typeof value !== "string") return value;
      const found = lookUpAsBuilt(record, value, wanted);
      if (typeof found === "string") context.addIssue(found);
      return found;
    },
    valueUnder(wanted.mayBeZero ? z.number().min(0) : positive),
  );

/** Which vehicle a model describes: the one on the spec sheet, or the one in orbit. */
export type Basis = "spec" | "as_built";

export const valueOn = (basis: Basis, value: AsBuilt): number =>
  basis === "as_built" ? (value.measured ?? value.drawing) : value.drawing;

/** A recorded value as engineers write it: 9.6, but 3.2e-4. */
export function figure(value: number): string {
  const rounded = Number(value.toPrecision(4));
  return rounded !== 0 && Math.abs(rounded) < 0.01 ? rounded.toExponential() : String(rounded);
}

export const withUnit = (value: number, unit: string): string =>
  `${figure(value)}${unit === "°" || unit === "" ? "" : " "}${unit}`;

/** Where a value came from: "NCR-7: heater 21 Ω, drawing 18 ± 1". */
export function provenance(value: AsBuilt, name: string, unit: string): string {
  const drawing = `${figure(value.drawing)}${value.tolerance ? ` ± ${figure(value.tolerance)}` : ""}`;
  return value.measured === undefined
    ? `${name} never measured, so the drawing's ${drawing}${unit === "°" ? "" : " "}${unit} is used`
    : `${value.record}: ${name} ${withUnit(value.measured, unit)}, drawing ${drawing}`;
}
