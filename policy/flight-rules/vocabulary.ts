import { z } from "zod";
import { flag, line, plainName, positive } from "../fleet/fields.ts";

// The `flightRules` section of a vehicle's file: what a rule may read, what must hold, and what an action sheds.

/** The ground link's name for the one quantity whose answer to an action is modelled. */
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
  /** A rule carries no arguments, so only these actions can be one's whole answer. */
  shedBy: z.array(z.enum(["disable_payload", "enter_safe_mode"])).min(1),
});

const fieldName = z.string().regex(/^(?!minute$)[a-z]\w{0,39}$/i);

export const flightRules = z
  .strictObject({
    fields: z
      .record(fieldName, field)
      .refine((all) => Object.keys(all).length > 0, "needs at least one field")
      .refine((all) => Object.keys(all).length <= 100, "has more than the limit of 100 fields"),
    loads: z.array(load).default([]),
    /** The longest time between two contacts, for a vehicle with ground stations. */
    contactGapMin: positive.optional(),
  })
  .refine(({ fields, loads }) => loads.every(({ onWhile }) => !onWhile || fields[onWhile]?.flag), {
    path: ["loads"],
    error: "onWhile must name a field that is a flag",
  });
