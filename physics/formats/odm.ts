import { type Burn, burnEnd, type Manoeuvre } from "../avoidance/burn.ts";
import type { State } from "../orbit/frames.ts";
import { propagate } from "../orbit/propagate.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import { HOUR, type Instant, iso, SECOND } from "../time.ts";

// What the two Orbit Data Messages (CCSDS 502.0-B-2), OPM and OEM, have in common.

/** Our vehicle, and the burns that it is to fly. */
export interface PlannedFlight {
  /** As the message gives it, without the burn. */
  conjunction: Conjunction;
  burns: Manoeuvre;
  name: string;
  catalogId: number;
  massKg: number;
  /** The thruster's specific impulse, if it is known. */
  ispS?: number;
  createdAt: Instant;
}

const LEAD = HOUR;

const CAVEATS = [
  "Planned collision avoidance burn. It may yet be changed or cancelled.",
  "Not for conjunction screening: in low orbit the error is tens of km a day.",
  "Force model: point mass and J2 only. No drag, Sun, Moon or other harmonics.",
  "Flown from the CDM state at closest approach; the error grows away from it.",
  "If that CDM was in ITRF, UT1-UTC and polar motion were taken as zero.",
  "No covariance is given. OBJECT_ID is the catalogue number.",
];

export const field = (key: string, value: string | number): string => `${key.padEnd(20)} = ${value}`;

export const epoch = (at: Instant): string => iso(at).replace("Z", "");

/** A length or a speed in km or km/s, with digits enough that rounding stays under 1 mm over days. */
export const inKm = (metres: number, per: "" | "/s" = ""): string => (metres / 1000).toFixed(per ? 12 : 9);

export const header = (kind: "OPM" | "OEM", { conjunction, createdAt }: PlannedFlight): string[] => [
  field(`CCSDS_${kind}_VERS`, "2.0"),
  ...CAVEATS.map((caveat) => `COMMENT ${caveat}`),
  `COMMENT Closest approach without the burn: ${epoch(conjunction.tca)}`,
  field("CREATION_DATE", epoch(createdAt)),
  field("ORIGINATOR", "GONOGO"),
];

export const metadata = ({ name, catalogId }: PlannedFlight): string[] => [
  field("OBJECT_NAME", inAscii(name)),
  field("OBJECT_ID", catalogId),
  field("CENTER_NAME", "EARTH"),
  field("REF_FRAME", "EME2000"),
  field("TIME_SYSTEM", "UTC"),
];

/** Where both messages start: an hour before the first ignition, in the conjunction's inertial axes. */
export function startOf({ conjunction, burns }: PlannedFlight): { at: Instant; state: State } {
  const at = burns[0].startAt - LEAD;
  return { at, state: propagate(conjunction.ours, (at - conjunction.tca) / SECOND) };
}

/** The length of the thrust, to the millisecond that epochs are written in. */
export const thrustS = (burn: Burn): number => (burnEnd(burn) - burn.startAt) / SECOND;

/** KVN is printable ASCII in short lines, and square brackets would be read as a unit. */
export const inAscii = (name: string): string =>
  name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/\s+/g, " ")
    .replace(/[^\w .()/+-]/gu, "_")
    .slice(0, 80)
    .trim();
