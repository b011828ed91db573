import { Matrix, solve } from "ml-matrix";
import { mean, type Series, valueAt } from "../telemetry/series.ts";
import { eachOrbit, type Instant, MINUTE, type Span } from "../time.ts";

/** The angle between a star tracker's boresight and the Sun, as it swings once an orbit at a held attitude. */
export interface SunSwing {
  meanDeg: number;
  swingDeg: number;
  leastAt: Instant;
  orbitMin: number;
}

const phaseRad = (orbitMin: number, elapsed: number): number => (2 * Math.PI * elapsed) / (orbitMin * MINUTE);

export const sunAngleDeg = (sun: SunSwing, at: Instant): number =>
  sun.meanDeg - sun.swingDeg * Math.cos(phaseRad(sun.orbitMin, at - sun.leastAt));

/** The swing that fits the angles in telemetry by least squares, and how well. It takes most of an orbit. */
export function fitSunSwing(angles: Series, orbitMin: number): (SunSwing & { rmsDeg: number }) | undefined {
  const [first, last] = [angles[0], angles.at(-1)];
  if (!first || !last || angles.length < 8 || last.at - first.at < 0.75 * orbitMin * MINUTE) return undefined;
  const phases = angles.map(({ at }) => phaseRad(orbitMin, at - last.at));
  const [meanDeg = 0, cosine = 0, sine = 0] = solve(
    new Matrix(phases.map((phase) => [1, -Math.cos(phase), -Math.sin(phase)])),
    Matrix.columnVector(angles.map(({ value }) => value)),
    true,
  ).to1DArray();
  const leastAt = last.at + Math.atan2(sine, cosine) / phaseRad(orbitMin, 1);
  const sun = { meanDeg, swingDeg: Math.hypot(cosine, sine), leastAt, orbitMin };
  return {
    ...sun,
    rmsDeg: Math.sqrt(mean(angles.map(({ at, value }) => (value - sunAngleDeg(sun, at)) ** 2))),
  };
}

/** How long in each orbit the Sun is within `blindDeg` of the boresight. */
export function outageMin(sun: SunSwing, blindDeg: number): number {
  const cosine = (sun.meanDeg - blindDeg) / sun.swingDeg;
  return cosine < 1 ? (Math.acos(Math.max(-1, cosine)) / Math.PI) * sun.orbitMin : 0;
}

export function outagesDuring(sun: SunSwing, blindDeg: number, during: Span): Span[] {
  const half = (outageMin(sun, blindDeg) * MINUTE) / 2;
  return half > 0
    ? eachOrbit({ from: sun.leastAt - half, to: sun.leastAt + half }, sun.orbitMin, during)
    : [];
}

/** Whether the tracker had a fix, and how near the Sun was. */
export interface Sighting {
  angleDeg: number;
  blind: boolean;
}

export const sightings = (angles: Series, valid: Series): Sighting[] =>
  valid.flatMap(({ at, value }) => {
    const angleDeg = valueAt(angles, at);
    return angleDeg === undefined ? [] : [{ angleDeg, blind: value === 0 }];
  });

/** Fewer blind samples than this, net of those with a fix, are dropouts and no cone. */
const LEAST_BLIND_SAMPLES = 6;

/**
 * The angle that best parts the blind samples from the rest, and what share of all samples it explains.
 * Undefined if the Sun explains no outage, or if the tracker is blind at every angle.
 */
export function fitBlindAngle(seen: Sighting[]): { blindDeg: number; explainedShare: number } | undefined {
  const sorted = seen.toSorted((a, b) => a.angleDeg - b.angleDeg);
  let [score, bestScore, bestIndex] = [0, 0, 0];
  for (const [index, { blind }] of sorted.entries()) {
    score += blind ? 1 : -1;
    if (score > bestScore) [bestScore, bestIndex] = [score, index];
  }
  const [inside, outside] = [sorted[bestIndex], sorted[bestIndex + 1]];
  if (!inside || !outside || bestScore < LEAST_BLIND_SAMPLES) return undefined;
  const blindDeg = (inside.angleDeg + outside.angleDeg) / 2;
  return {
    blindDeg,
    explainedShare: mean(seen.map(({ angleDeg, blind }) => Number(blind === angleDeg < blindDeg))),
  };
}

/** The attitude error after some minutes without a fix, as the gyros drift. */
export const pointingErrorDeg = (
  { errorDeg, driftDegPerMin }: { errorDeg: number; driftDegPerMin: number },
  blindMin: number,
): number => errorDeg + driftDegPerMin * blindMin;
