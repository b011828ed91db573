import { z } from "zod";
import { flag, line, plainName, positive } from "../fleet/fields.ts";

// The `flightRules` section of a vehicle's file: other names for channels, what an action sheds, and the gap between passes.

/** The channel that shedding a load bears on. */
export const CHARGE_SOURCE = "batterySocPct";

const field = z.strictObject({
  /** The ground link's name for it. */
  source: z.string().regex(/^[\w./-]{1,80}$/, "expected letters, digits and . / _ - only"),
  says: line.max(40),
  unit: z.string().max(10).default(""),
  /** It is true or false, rather than a number. */
  flag: flag.default(false),
  /** The limits that a rule exists to keep. */
  min: z.number().optional(),
  max: z.number().optional(),
});

export type RuleField = z.infer<typeof field>;

const load = z.strictObject({
  name: plainName,
  powerW: positive,
  /** The flag that shows it on. Without one it is always on. */
  onWhile: z.string().optional(),
  /** The actions and runbooks that turn it off. */
  shedBy: z.array(line).min(1),
});

const fieldName = z.string().regex(/^(?!minute$)[a-z]\w{0,39}$/i);

export const flightRules = z.strictObject({
  fields: z
    .record(fieldName, field)
    .refine((all) => Object.keys(all).length <= 100, "has more than the limit of 100 fields")
    .default({}),
  loads: z.array(load).default([]),
  /** The longest time between two contacts, for a vehicle with ground stations. */
  contactGapMin: positive.optional(),
});
