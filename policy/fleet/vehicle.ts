import { z } from "zod";
import { flightRules } from "../flight-rules/vocabulary.ts";
import { findRunbook, type Runbook } from "../runbooks/runbook.ts";
import { type Action, actions, BURN, DRAG, isManoeuvre, procedureFor } from "./actions.ts";
import { catalogNumber, ENDS_BEFORE_START, flag, instant, line, oneOf, positive } from "./fields.ts";
import { checkLink, link } from "./link.ts";
import type { BuildRecord } from "./record/tables.ts";
import { type Activity, activity, type Contact } from "./schedule.ts";
import { battery, heater, tank, tracker } from "./subsystems.ts";
import { channels, telemetry } from "./telemetry.ts";

/** A ground station. A vehicle with none, and no booked contacts, has a constant link. */
export const station = z.strictObject({
  name: line,
  latitudeDeg: z.number().min(-90).max(90),
  longitudeDeg: z.number().min(-180).max(360),
  altitudeM: z.number().default(0),
  minElevationDeg: z.number().min(0).max(89).default(10),
});

const propulsion = z.strictObject({
  status: oneOf(["working", "failed", "unknown"]),
  thrustN: positive,
  minImpulseNs: z.number().min(0).default(0),
  maxBurnMin: positive.optional(),
  /** The least time between burns. Setting it allows several in one manoeuvre. */
  restMin: z.number().min(0).optional(),
  /** It has no default here, so that `doctor` can tell a team that has not said. */
  sunlitOnly: flag.optional(),
  /** How many time-tagged burns can wait on board. */
  maxLoaded: z.int().min(1).optional(),
  thrustErrorPct: z.number().min(0).max(50).default(3),
  /** What keeps a time-tagged burn from firing when it should not, such as a cold-bed inhibit. */
  inhibit: line.optional(),
  /** The hard cap on any one manoeuvre, all its burns together. */
  capMps: positive,
  /** What was left when Gonogo began to count. */
  budgetMps: z.number().min(0),
});

/** The area that meets the air in each attitude. */
const drag = z
  .strictObject({
    nominalM2: positive,
    highM2: positive,
    lowM2: positive.optional(),
    /** A plan must hold for air this much thinner or thicker. */
    densityErrorPct: z.number().min(0).max(90).default(30),
  })
  .refine(({ nominalM2, highM2 }) => highM2 > nominalM2, {
    path: ["highM2"],
    error: "must be more than nominalM2",
  })
  .refine(({ nominalM2, lowM2 = 0 }) => lowM2 < nominalM2, {
    path: ["lowM2"],
    error: "must be less than nominalM2. Leave it out if no attitude has less drag",
  });

const avoidance = z.strictObject({
  plannedLeadMin: positive.optional(),
  /** Burn no earlier than this if it can be helped: most warnings clear as tracking improves. */
  preferredLeadH: positive.default(24),
  leastMissM: z.number().min(0).default(0),
  /** Offer burns after closest approach that stop the drift. */
  returnToSlot: flag.default(false),
});

const blackout = z
  .strictObject({ from: instant, to: instant, reason: line })
  .refine(({ from, to }) => from < to, ENDS_BEFORE_START);

/** A vehicle's file, whose as-built values are looked up in its build record. */
export const vehicleSchema = (record: BuildRecord) =>
  z
    .strictObject({
      name: z
        .string()
        .regex(/^[\p{L}\p{N}][\p{L}\p{N} .()/-]{0,39}$/u, "expected up to 40 letters, digits or . ( ) / -"),
      catalogId: catalogNumber,
      massKg: positive,
      radiusM: positive.optional(),
      /** Docked or formation partners, which screening passes over. */
      companions: z.array(catalogNumber).default([]),
      link,
      telemetry: telemetry.optional(),
      channels: channels(record).optional(),
      uplinkMin: positive,
      stations: z.array(station).default([]),
      marginMin: z.number().min(0).default(5),
      commitLeadH: z.number().min(0).default(12),
      propulsion: propulsion.optional(),
      drag: drag.optional(),
      heater: heater(record).optional(),
      tank: tank(record).optional(),
      battery: battery(record).optional(),
      tracker: tracker(record).optional(),
      flightRules: flightRules.optional(),
      orbitMin: positive.min(80).optional(),
      /** Telemetry that ends this long before the last contact is stale. */
      staleAfterMin: positive.default(30),
      schedule: z.array(activity).max(2000).default([]),
      avoidance: avoidance.prefault({}),
      /** With this, no burn gets a go until a provider has screened it, or an approver has waived that. */
      providerScreening: z.strictObject({ turnaroundMin: positive }).optional(),
      blackouts: z.array(blackout).default([]),
      actions: actions.default({}),
    })
    .refine(({ heater, actions }) => !actions[BURN] || !heater === !actions[BURN].steps.preheat, {
      path: ["actions", BURN, "steps"],
      error: "a vehicle with a heater needs a preheat step, and one without must have none",
    })
    .refine(({ battery, tracker, orbitMin }) => orbitMin !== undefined || !(battery || tracker), {
      path: ["orbitMin"],
      error: "is needed to predict eclipses and star-tracker outages",
    })
    .refine(({ battery, orbitMin }) => !battery || !orbitMin || battery.eclipseMin < orbitMin, {
      path: ["battery", "eclipseMin"],
      error: "must be less than orbitMin",
    })
    .refine(({ tank, massKg }) => !tank || tank.propellantL * tank.densityKgPerL < massKg, {
      path: ["tank", "propellantL"],
      error: "weighs more than the whole vehicle",
    })
    .superRefine(checkLink);

export type Vehicle = Omit<z.infer<ReturnType<typeof vehicleSchema>>, "schedule"> & {
  schedule: Activity[];
  /** Its booked contacts, in order of time. If it has a list, only they carry commands. */
  contacts?: Contact[];
  /** Its class, then that class's own class, and so on. */
  classes?: string[];
  /** The team's runbooks that are for it. */
  runbooks?: Runbook[];
  /** Every name that it has had, oldest first, if it has had more than one. The store supplies them. */
  names?: string[];
  /** The path of its OEM in the fleet folder. */
  ephemerisFile?: string;
  /** Absent when the team keeps none. No rule reads it: the values that the models need are in their sections. */
  record?: BuildRecord;
};

/** A vehicle's log and its book of rules keep the first name that it had. */
export const logIdOf = ({ name, names }: Vehicle): string => names?.[0] ?? name;

/** A name as it stands in incident ids. */
export const idPrefix = (name: string): string => name.replace(/[^\p{L}\p{N}]+/gu, "-");

/** The same for names that differ only in letter case or punctuation, as their incident ids would be confused. */
export const nameKey = (name: string): string => idPrefix(name).toLowerCase();

/** Whether a vehicle has a way to change its orbit, and the commands for it. */
export const canManoeuvre = ({ propulsion, drag, actions }: Vehicle): boolean =>
  (propulsion?.status === "working" && !!actions[BURN]) || (!!drag && !!actions[DRAG]);

/** Who may authorise an action on a vehicle, or undefined if the vehicle has no commands for it. */
export const authorityFor = (
  vehicle: Vehicle | undefined,
  action: Action,
): { approvers: number; standing?: unknown } | undefined =>
  vehicle &&
  (isManoeuvre(action)
    ? vehicle.actions[action]
    : (procedureFor(vehicle.actions, action) ?? findRunbook(vehicle, action)));
