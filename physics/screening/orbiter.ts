import { json2satrec, type SatRec, sgp4 } from "satellite.js";
import type { ElementSet } from "../formats/element-set.ts";
import { EARTH_MU_M3_PER_S2, type State } from "../orbit/frames.ts";
import { DAY, type Instant, iso, MINUTE, SECOND, type Span } from "../time.ts";
import { type Drift, driftOf } from "./drift.ts";

/** An element set that SGP4 accepts. */
export interface Orbiter extends ElementSet {
  drift: Drift;
  /** SGP4's working record. It is large and few objects need one, so it is kept only once it is used. */
  record: SatRec | undefined;
}

/** Undefined if SGP4 fails at the set's own epoch. */
export function orbiterOf(set: ElementSet): Orbiter | undefined {
  const record = newRecord(set);
  return record.error ? undefined : Object.assign({ drift: driftOf(record), record: undefined }, set);
}

/** The mean drag that an element set's decay implies. Undefined if it has none, as after an orbit was raised. */
export function inferDragMps2(orbiter: Orbiter): number | undefined {
  // SGP4 shrinks the semi-major axis by twice this share a minute, and drag takes half that share of the speed.
  const [sharePerMin] = orbiter.drift.shrinkage;
  const speedMps = Math.cbrt((EARTH_MU_M3_PER_S2 * 2 * Math.PI * orbiter.revolutionsPerDay) / (DAY / SECOND));
  return sharePerMin > 0 ? (speedMps * sharePerMin) / 60 : undefined;
}

/** SGP4's time. */
export const minutesAt = ({ epoch }: Orbiter, at: Instant): number => (at - epoch) / MINUTE;

export const middleOf = ({ from, to }: Span): Instant => (from + to) / 2;

export const halfMinutesOf = ({ from, to }: Span): number => (to - from) / (2 * MINUTE);

/** Everything that SGP4 gives, in its own units, or null if it fails. */
export function runSgp4(orbiter: Orbiter, minutes: number): ReturnType<typeof sgp4> {
  orbiter.record ??= newRecord(orbiter);
  return sgp4(orbiter.record, minutes);
}

/** The state in TEME, or undefined if SGP4 fails at this time. It does not know about failures on the way. */
export function stateAfterEpoch(orbiter: Orbiter, minutes: number): State | undefined {
  const result = runSgp4(orbiter, minutes);
  if (!result || Number.isNaN(result.position.x)) return undefined;
  const { position, velocity } = result;
  return {
    positionM: [position.x * 1000, position.y * 1000, position.z * 1000],
    velocityMps: [velocity.x * 1000, velocity.y * 1000, velocity.z * 1000],
  };
}

/** Docked vehicles are often given one element set between them. */
export const haveSameElements = (a: ElementSet, b: ElementSet): boolean =>
  a.meanAnomalyDeg === b.meanAnomalyDeg &&
  a.perigeeDeg === b.perigeeDeg &&
  a.nodeDeg === b.nodeDeg &&
  a.inclinationDeg === b.inclinationDeg &&
  a.eccentricity === b.eccentricity &&
  a.revolutionsPerDay === b.revolutionsPerDay &&
  Math.abs(a.epoch - b.epoch) < 0.01;

const newRecord = (set: ElementSet): SatRec =>
  json2satrec({
    OBJECT_NAME: "",
    OBJECT_ID: "",
    NORAD_CAT_ID: "",
    ELEMENT_SET_NO: 0,
    EPOCH: iso(set.epoch),
    MEAN_MOTION: set.revolutionsPerDay,
    ECCENTRICITY: set.eccentricity,
    INCLINATION: set.inclinationDeg,
    RA_OF_ASC_NODE: set.nodeDeg,
    ARG_OF_PERICENTER: set.perigeeDeg,
    MEAN_ANOMALY: set.meanAnomalyDeg,
    BSTAR: set.bstar,
    MEAN_MOTION_DOT: 0,
    MEAN_MOTION_DDOT: 0,
  });
