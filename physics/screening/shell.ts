import { constants } from "satellite.js";
import type { Drift } from "./drift.ts";

const { abs, max, sqrt } = Math;
const { j2, j3oj2 } = constants;

/** The unit of length of SGP4, and so of shells and arcs. */
export const SGP4_RADIUS_M = constants.earthRadius * 1000;

/** J3 adds this, times sin i / p, to the eccentricity vector. */
export const J3_OFFSET = -j3oj2 / 2;

/** SGP4 raises any smaller eccentricity to this. */
const ECCENTRICITY_FLOOR = 1e-6;

/** What SGP4 can make of an orbit's size and shape during some time, in Earth radii. */
export interface Shell {
  /** The object is never nearer the Earth's centre than `low`, nor further than `high`. */
  low: number;
  high: number;
  /** The semi-latus rectum's limits. */
  leastP: number;
  mostP: number;
  /** The mean eccentricity halfway, without J3, and the most that it differs from that. */
  eccentricity: number;
  eccentricitySlack: number;
  /** The greatest eccentricity, with J3. */
  mostEccentricity: number;
  /** J2 multiplies the radius by between these two, then adds up to `ripple` either way. */
  leastScale: number;
  mostScale: number;
  ripple: number;
  /** False only if SGP4 is sure to succeed throughout. */
  mayFail: boolean;
}

/** The shell within `half` minutes of the time `t`. Undefined if the orbit is too far gone to bound. */
export function shellOf(drift: Drift, t: number, half: number): Shell | undefined {
  const far = abs(t) + half;
  const { 0: c1, 1: c2, 2: c3, 3: c4 } = drift.shrinkage;
  const root = 1 - t * (c1 + t * (c2 + t * (c3 + t * c4)));
  const rootSlack = half * (abs(c1) + far * (2 * abs(c2) + far * (3 * abs(c3) + far * 4 * abs(c4))));
  const steadiness = 1 - (drift.resonance * far) / drift.meanMotion;
  const leastA = drift.semiMajorAxis * (root - rootSlack) * (root - rootSlack) * steadiness;
  const mostA = (drift.semiMajorAxis * (root + rootSlack) * (root + rootSlack)) / steadiness;

  const secularEccentricity = drift.eccentricity + drift.eccentricityRate * t;
  const eccentricity = max(secularEccentricity, ECCENTRICITY_FLOOR);
  const eccentricitySlack = abs(drift.eccentricityRate) * half + drift.eccentricitySwing;
  const mostMeanE = eccentricity + eccentricitySlack;
  const offset = (J3_OFFSET * drift.sinInclination) / (leastA * (1 - mostMeanE * mostMeanE));
  const mostE = mostMeanE + offset;
  const leastE = max(0, eccentricity - eccentricitySlack - offset);
  const leastP = leastA * (1 - mostE * mostE);
  const mostP = mostA * (1 - leastE * leastE);
  if (!(root > rootSlack && steadiness > 0 && mostMeanE < 1 && leastP > 0.5)) return undefined;

  const leastPull = (0.75 * j2 * sqrt(1 - mostE * mostE)) / (mostP * mostP);
  const mostPull = (0.75 * j2 * sqrt(1 - leastE * leastE)) / (leastP * leastP);
  const scale = 1 - drift.bulge * mostPull;
  const scaleSlack = abs(drift.bulge) * (mostPull - leastPull) + drift.bulgeSwing * mostPull;
  const ripple = (0.25 * j2 * drift.sinInclination * drift.sinInclination) / leastP;
  const low = leastA * (1 - mostE) * (scale - scaleSlack) - ripple;
  return {
    low,
    high: mostA * (1 + mostE) * (scale + scaleSlack) + ripple,
    leastP,
    mostP,
    eccentricity,
    eccentricitySlack,
    mostEccentricity: mostE,
    leastScale: scale - scaleSlack,
    mostScale: scale + scaleSlack,
    ripple,
    mayFail: low < 1 || secularEccentricity - eccentricitySlack < drift.leastEccentricity,
  };
}

/** A range of distances from the Earth's centre. */
export type Heights = Pick<Shell, "low" | "high">;

/** What is known of an object whose orbit cannot be bounded. */
export const ANY_HEIGHT: Heights = { low: 1, high: Infinity };

/** Whether objects in these two ranges can come within `reach` of each other. */
export const shareHeights = (a: Heights, b: Heights, reach: number): boolean =>
  a.low <= b.high + reach && b.low <= a.high + reach;
